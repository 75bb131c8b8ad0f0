#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "cuda/chain/pass.hpp"
#include "cuda/chain/plan.hpp"

namespace lodeminer::cuda {

// Runs any chain, by the launches of its plan. A header with another chain gets another plan, but keeps the
// kernels and the memory.
class ChainSearch final : public Search {
public:
    // Without `tunings` it takes those that suit the first chain.
    ChainSearch(const Card& card, ChainOf chain_of, std::vector<PlanOptions> tunings = {});

    // Of the tuning that is prepared.
    const Plan& plan() const { return plans_[tuning_]; }

    void load(const Header& header) override;
    std::vector<std::string> tunings() const override;
    void prepare(const Puzzle& puzzle, unsigned tuning) override;
    void start(const Batch& batch) override {
        start(batch, [] {});
    }
    // Calls `after_pass` once each launch is queued.
    void start(const Batch& batch, const std::function<void()>& after_pass);
    std::vector<Digest> digests(NonceRange nonces) override;

    u64 max_batch() const override;
    u64 batch_alignment() const override { return u64{card_.multiprocessors} * team_size; }

private:
    // What one batch in flight uses.
    struct Workspace {
        DeviceMemory<u32> team_tickets;
        DeviceMemory<Value> values;
        // One leg reads one while it fills the other.
        std::array<DeviceMemory<u32>, 2> places;
    };

    void make_room_for(const Plan& plan);
    RouteLists lists_of(std::size_t leg, const Batch& batch, Counter* counters) const;
    void launch_passes(const Batch& batch, Value* values, LegEnd last,
                       const std::function<void()>& after_pass);

    Card card_;
    ChainOf chain_of_;
    std::vector<PlanOptions> tunings_;
    std::map<const KernelKind*, std::unique_ptr<ChainKernel>> kernels_;

    std::optional<Chain> chain_;
    std::vector<Plan> plans_;  // one for each tuning
    unsigned tuning_ = 0;
    PreparedHeader header_;

    u64 stored_nonces_;  // that a workspace has room for, once a plan needs it
    std::array<Workspace, stream_count> workspaces_;
    // For each leg the sizes of its lists, then for each pass its tickets.
    BatchCounters counters_;
};

}  // namespace lodeminer::cuda
