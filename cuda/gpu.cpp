#include "cuda/gpu.hpp"

#include <algorithm>
#include <atomic>

#include "cuda/chain/chain_search.hpp"

namespace lodeminer::cuda {
namespace {

class Gpu final : public Device {
public:
    Gpu(const Card& card, EnergyCounter joules) : card_(card), joules_(std::move(joules)) {}

    void load(const Kernels& kernels, Check /*check*/, const Header& header) override {
        if (!search_ || kernels != kernels_) {
            search_.reset();  // its memory goes to the next one
            if (kernels.dedicated != nullptr) search_ = kernels.dedicated(card_);
            if (!search_) search_ = std::make_unique<ChainSearch>(card_, kernels.chain);
            kernels_ = kernels;
        }
        search_->load(header);
    }

    std::vector<std::string> tunings() const override { return search_->tunings(); }

    void prepare(const Puzzle& puzzle, unsigned tuning) override {
        std::atomic_ref{* cancel_} = 0;
        target_ = puzzle.target;
        search_->prepare(puzzle, tuning);
    }

    u64 max_batch() const override { return search_->max_batch(); }
    u64 batch_alignment() const override { return search_->batch_alignment(); }

    void start(NonceRange nonces) override {
        const Outcome& outcome = outcome_of(started_);
        const auto slot = static_cast<unsigned>(started_ % stream_count);
        // Left to themselves, one stream can run many batches ahead of the other, and a cancellation would
        // waste those.
        constexpr u64 lead = stream_count + 1;
        if (started_ >= finished_ + lead) wait_on(streams_[slot], started_ - lead);
        ++started_;
        outcome.findings->count = 0;
        outcome.findings->cancelled = 0;
        search_->start(
            {Goal::of(nonces, target_, outcome.findings.get()), streams_[slot].get(), slot, cancel_.get()});
        check(cudaEventRecord(outcome.ended.get(), streams_[slot].get()), "cudaEventRecord");
    }

    // A stream with no work of its own waits for the last of these batches on each of the others.
    void wait(unsigned batches) override {
        const u64 end = finished_ + batches;
        if (end <= waited_for_) return;
        for (u64 batch = end - std::min(batches, stream_count); batch < end; ++batch)
            wait_on(waiting_stream_, batch);
        // Sleeps or spins, as the card's schedule says.
        check(cudaStreamSynchronize(waiting_stream_.get()), "cudaStreamSynchronize");
        waited_for_ = end;
    }

    Candidates finish() override {
        wait(1);
        const Findings& found = *outcome_of(finished_++).findings;
        return {.nonces = {found.nonces.begin(),
                           found.nonces.begin() + std::min(found.count, Candidates::capacity)},
                .overflowed = found.count > Candidates::capacity,
                .cancelled = found.cancelled != 0};
    }

    void cancel() noexcept override { std::atomic_ref{* cancel_} = 1; }
    std::optional<double> joules() override { return joules_ ? joules_() : std::nullopt; }

    std::vector<Digest> digests(NonceRange nonces) override { return search_->digests(nonces); }

private:
    struct Outcome {
        Event ended = make_event();
        PinnedMemory<Findings> findings = allocate_pinned<Findings>();
    };

    const Outcome& outcome_of(u64 batch) const { return outcomes_[batch % max_batches_in_flight]; }

    void wait_on(const Stream& stream, u64 batch) const {
        check(cudaStreamWaitEvent(stream.get(), outcome_of(batch).ended.get(), 0), "cudaStreamWaitEvent");
    }

    Card card_;
    EnergyCounter joules_;
    std::array<Stream, stream_count> streams_{make_stream(), make_stream()};
    Stream waiting_stream_ = make_stream();
    std::array<Outcome, max_batches_in_flight> outcomes_;
    PinnedMemory<u32> cancel_ = allocate_pinned<u32>();
    // Counts of batches.
    u64 started_ = 0;
    u64 waited_for_ = 0;
    u64 finished_ = 0;
    Kernels kernels_;
    Target target_;
    std::unique_ptr<Search> search_;
};

}  // namespace

std::unique_ptr<Device> open_gpu(int index, const GpuOptions& options) {
    const Card card = bind_card(index, options.schedule.value_or(cudaDeviceScheduleBlockingSync));
    return std::make_unique<Gpu>(options.shared_bytes ? limited(card, *options.shared_bytes) : card,
                                 options.joules);
}

}  // namespace lodeminer::cuda
