#pragma once

#include "cuda/search.hpp"

namespace lodeminer::cuda {

// Several searches for one algorithm, each of which is a tuning.
class Alternatives final : public Search {
public:
    void add(std::string name, std::unique_ptr<Search> search) {
        names_.push_back(std::move(name));
        searches_.push_back(std::move(search));
    }

    std::vector<std::string> tunings() const override { return names_; }
    void prepare(const Puzzle& puzzle, unsigned tuning) override {
        current_ = searches_.at(tuning).get();
        current_->prepare(puzzle, 0);
    }
    void start(const Batch& batch) override { current_->start(batch); }
    u64 max_batch() const override { return current_->max_batch(); }
    u64 batch_alignment() const override { return current_->batch_alignment(); }

private:
    std::vector<std::string> names_;
    std::vector<std::unique_ptr<Search>> searches_;
    Search* current_ = nullptr;
};

}  // namespace lodeminer::cuda
