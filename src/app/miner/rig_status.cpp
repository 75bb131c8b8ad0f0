#include "app/miner/rig_status.hpp"

#include <ranges>

#include "support/rate.hpp"

namespace lodeminer::app {
namespace {

using std::chrono::floor;
using std::chrono::seconds;

void add_past(WorkerStatus& worker, const Checkpoint::Worker& earlier, std::chrono::milliseconds uptime) {
    worker.hashes += earlier.hashes;
    worker.solutions += earlier.solutions;
    worker.wrong_results += earlier.wrong_results;
    worker.right_results += earlier.right_results;

    const FaultHistory& faults = earlier.faults;
    worker.faults = faults.count;
    worker.last_fault = faults.last_cause;
    worker.since_last_fault = floor<seconds>(uptime - faults.last_time);
    if (uptime >= faults.rejoins_at()) return;
    worker.state = WorkerState::failed;
    const auto wait = static_cast<double>(std::chrono::ceil<seconds>(faults.rejoins_at() - uptime).count());
    worker.trouble = fmt::format("{}; tried again in {}", faults.last_cause, format_duration(wait));
}

}  // namespace

RigStatus rig_status(const MinerSetup& setup, pool::ClientStatus client, std::vector<WorkerStatus> workers,
                     std::chrono::milliseconds uptime) {
    RigStatus rig{.algorithm = client.pools[client.current].algorithm,
                  .workers = std::move(workers),
                  .pools = std::move(client.pools),
                  .current_pool = client.current,
                  .uptime = floor<seconds>(uptime),
                  .former_pools = setup.checkpoint.former_pools};
    rig.former_pools += client.former_pools;
    // There are more of these than were listed at the start if a reload could not be repeated.
    const std::size_t listed = setup.settings.pools.size() + (setup.checkpoint.ordered_url ? 1 : 0);
    for (const PoolTotals& pool : setup.checkpoint.pools | std::views::drop(listed))
        rig.former_pools += pool.shares;

    ShareCounts shares = rig.total_shares();
    for (auto [worker, slot, earlier] : std::views::zip(rig.workers, setup.slots, setup.checkpoint.workers)) {
        // Of several threads on one card, the first gets them all.
        worker.accepted = std::exchange(shares.accepted_from[slot.label], 0);
        worker.rejected = std::exchange(shares.rejected_from[slot.label], 0);
        if (worker.state == WorkerState::paused) worker.trouble = "too hot for --max-temp";
        add_past(worker, earlier, uptime);
    }
    return rig;
}

}  // namespace lodeminer::app
