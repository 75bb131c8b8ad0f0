#pragma once

#include "algos/common/cpu_device.hpp"

namespace lodeminer::test {

// Passes every call on. A test overrides those that it watches or spoils.
class ForwardingDevice : public Device {
public:
    explicit ForwardingDevice(std::unique_ptr<Device> device = open_cpu()) : device_(std::move(device)) {}

    void load(const Kernels& kernels, Check check, const Header& header) override {
        device_->load(kernels, check, header);
    }
    std::vector<std::string> tunings() const override { return device_->tunings(); }
    void prepare(const Puzzle& puzzle, unsigned tuning) override { device_->prepare(puzzle, tuning); }
    u64 max_batch() const override { return device_->max_batch(); }
    u64 batch_alignment() const override { return device_->batch_alignment(); }
    void start(NonceRange nonces) override { device_->start(nonces); }
    void wait(unsigned batches) override { device_->wait(batches); }
    void cancel() noexcept override { device_->cancel(); }
    std::optional<double> joules() override { return device_->joules(); }
    Candidates finish() override { return device_->finish(); }
    std::vector<Digest> digests(NonceRange nonces) override { return device_->digests(nonces); }

private:
    std::unique_ptr<Device> device_;
};

}  // namespace lodeminer::test
