#include "cuda/gpu.hpp"

#include <algorithm>

#include "cuda/chain/chains.hpp"
#include "cuda/searches/searches.hpp"

namespace lodeminer::cuda {
namespace {

Puzzle as_first_hashed(const Chain& chain, Puzzle puzzle) {
    puzzle.header = first_hashed(chain, puzzle.header);
    return puzzle;
}

// Each batch in flight has a stream of its own, so that one fills the multiprocessors that the other's tail
// leaves.
class Gpu final : public Device {
public:
    explicit Gpu(const Card& card) : card_(card) {}

    void prepare(const Chain& chain, const Puzzle& puzzle) override {
        if (!search_ || chain != chain_) {
            search_.reset();  // its memory goes to the next one
            search_ = dedicated_search(chain, card_);
            if (!search_) search_ = chain_search(chain, card_);
            chain_ = chain;
        }
        target_ = puzzle.target;
        search_->prepare(as_first_hashed(chain, puzzle));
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

    std::vector<Digest> digests(const Chain& chain, const Puzzle& puzzle, NonceRange nonces) override {
        return chain_digests(chain, card_, as_first_hashed(chain, puzzle), nonces);
    }

private:
    struct Slot {
        Stream stream = make_stream();
        PinnedMemory<Findings> findings = allocate_pinned<Findings>();
    };

    Card card_;
    std::array<Slot, max_batches_in_flight> slots_;
    unsigned started_ = 0;
    unsigned finished_ = 0;
    Chain chain_;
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
