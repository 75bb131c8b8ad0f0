#include "cuda/gpu.hpp"

#include <algorithm>

#include "cuda/chain/chain_search.hpp"

namespace lodeminer::cuda {
namespace {

// Each batch in flight has a stream of its own, so that one fills the multiprocessors that the other's tail
// leaves.
class Gpu final : public Device {
public:
    explicit Gpu(const Card& card) : card_(card) {}

    void load(const Kernels& kernels, Check /*check*/, const Header& header) override {
        if (!search_ || kernels != kernels_) {
            search_.reset();  // its memory goes to the next one
            if (kernels.dedicated != nullptr) search_ = kernels.dedicated(card_);
            if (!search_) search_ = std::make_unique<ChainSearch>(card_, kernels.chain);
            kernels_ = kernels;
        }
        search_->load(header);
    }

    void prepare(const Puzzle& puzzle) override {
        target_ = puzzle.target;
        search_->prepare(puzzle);
    }

    u64 max_batch() const override { return search_->max_batch(); }
    u64 batch_alignment() const override { return search_->batch_alignment(); }

    void start(NonceRange nonces) override {
        const unsigned index = started_++ % max_batches_in_flight;
        const Slot& slot = slots_[index];
        slot.findings->count = 0;
        search_->start({Goal::of(nonces, target_, slot.findings.get()), slot.stream.get(), index});
    }

    Candidates finish() override {
        const Slot& slot = slots_[finished_++ % max_batches_in_flight];
        // Sleeps or spins, as the card's schedule says.
        check(cudaStreamSynchronize(slot.stream.get()), "cudaStreamSynchronize");
        const Findings& found = *slot.findings;
        return {.nonces = {found.nonces.begin(),
                           found.nonces.begin() + std::min(found.count, Candidates::capacity)},
                .overflowed = found.count > Candidates::capacity};
    }

    std::vector<Digest> digests(NonceRange nonces) override { return search_->digests(nonces); }

private:
    struct Slot {
        Stream stream = make_stream();
        PinnedMemory<Findings> findings = allocate_pinned<Findings>();
    };

    Card card_;
    std::array<Slot, max_batches_in_flight> slots_;
    unsigned started_ = 0;
    unsigned finished_ = 0;
    Kernels kernels_;
    Target target_;
    std::unique_ptr<Search> search_;
};

}  // namespace

std::unique_ptr<Device> open_gpu(int index, const GpuOptions& options) {
    Card card = bind_card(index, options.schedule.value_or(cudaDeviceScheduleBlockingSync));
    card.shared_bytes = std::min(card.shared_bytes, options.shared_bytes.value_or(card.shared_bytes));
    if (options.slow_doubles) card.fast_doubles = false;
    return std::make_unique<Gpu>(card);
}

}  // namespace lodeminer::cuda
