#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cuda/chain/pass.cuh"
#include "cuda/chain/plan.hpp"

namespace lodeminer::cuda {

// Runs any chain, by the launches of its plan.
class ChainSearch final : public Search {
public:
    // Batches hold up to `most_nonces`, or fewer on a card short of memory. `ending` is that of the last leg.
    // `most_fused` is as in plan_chain.
    ChainSearch(const Chain& chain, const Card& card, u64 most_nonces, Ending ending = Ending::compare,
                unsigned most_fused = UINT_MAX);

    const Plan& plan() const { return plan_; }

    void prepare(const Puzzle& puzzle) override;
    void start(const Batch& batch) override {
        start(batch, [] {});
    }
    // Calls `after_pass` once each launch is queued.
    void start(const Batch& batch, const std::function<void()>& after_pass);

    u64 max_batch() const override { return max_batch_; }
    u64 batch_alignment() const override { return alignment_; }

    // With Ending::keep: what the batch in this slot left, in device memory.
    const Value* values(unsigned slot) const { return workspaces_[slot].values.get(); }

private:
    struct Workspace {
        DeviceMemory<Value> values;
        // One leg reads one while it fills the other.
        std::array<DeviceMemory<u32>, 2> places;
        DeviceMemory<u32> team_tickets;
    };

    RouteLists lists_of(std::size_t leg, const Batch& batch, Counter* counters) const;

    Plan plan_;
    Ending ending_;
    u64 max_batch_;
    u64 alignment_;
    std::vector<std::unique_ptr<ChainKernel>> kernels_;  // one for each pass
    // For each leg the sizes of its lists, then for each pass its tickets.
    BatchCounters counters_;
    std::array<Workspace, Device::max_batches_in_flight> workspaces_;

    PreparedHeader header_;
    std::optional<SealMemory> seal_memory_;
    SealTables seal_tables_;
};

}  // namespace lodeminer::cuda
