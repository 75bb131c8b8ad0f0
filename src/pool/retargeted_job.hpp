#pragma once

#include "pool/pool_job.hpp"

namespace lodeminer::pool {

// A server's job with the target that we have chosen for it. The devices take it up where they were.
class RetargetedJob final : public PoolJob {
public:
    RetargetedJob(std::shared_ptr<const PoolJob> issued, const Target& target)
        : PoolJob(*issued, target), issued_(std::move(issued)) {}

    Digest search_space() const override { return issued_->search_space(); }
    u64 puzzle_count() const override { return issued_->puzzle_count(); }

    Puzzle puzzle(u64 index) const override {
        Puzzle puzzle = issued_->puzzle(index);
        puzzle.target = facts().target;
        return puzzle;
    }

    // A share's job as the server issued it.
    static std::shared_ptr<const PoolJob> issued_for(const Share& share) {
        const auto* retargeted = dynamic_cast<const RetargetedJob*>(share.job.get());
        return retargeted != nullptr ? retargeted->issued_
                                     : std::static_pointer_cast<const PoolJob>(share.job);
    }

private:
    std::shared_ptr<const PoolJob> issued_;
};

}  // namespace lodeminer::pool
