#include "algos/common/cpu_device.hpp"

#include <atomic>
#include <queue>

namespace lodeminer {
namespace {

class CpuDevice final : public Device {
public:
    void load(const Kernels& /*kernels*/, Check check, const Header& /*header*/) override { check_ = check; }
    void prepare(const Puzzle& puzzle, unsigned /*tuning*/) override {
        puzzle_ = puzzle;
        cancelled_ = false;
    }

    // Even the slowest chain ends such a batch promptly, whatever intensity was asked for.
    u64 max_batch() const override { return 2048; }
    u64 batch_alignment() const override { return 1; }

    void start(NonceRange nonces) override { batches_.push(nonces); }

    Candidates finish() override {
        const NonceRange batch = batches_.front();
        batches_.pop();
        if (cancelled_) return {.cancelled = true};
        Candidates candidates;
        for (u64 nonce = batch.begin; nonce < batch.end; ++nonce) {
            if (check_nonce(check_, puzzle_, nonce).digest.top_word() <= puzzle_.target.limit.top_word()) {
                candidates.nonces.push_back(static_cast<u32>(nonce));
            }
        }
        return candidates;
    }

    void cancel() noexcept override { cancelled_ = true; }

    std::vector<Digest> digests(NonceRange nonces) override {
        std::vector<Digest> digests;
        digests.reserve(nonces.size());
        for (u64 nonce = nonces.begin; nonce < nonces.end; ++nonce)
            digests.push_back(check_nonce(check_, puzzle_, nonce).digest);
        return digests;
    }

private:
    Check check_ = nullptr;
    Puzzle puzzle_;
    std::queue<NonceRange> batches_;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<CpuDevice>(); }

}  // namespace lodeminer
