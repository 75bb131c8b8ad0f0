#include "monitor/health.hpp"

#include <algorithm>
#include <utility>

#include "support/rate.hpp"

namespace lodeminer::monitor {
namespace {

// Connecting, and testing the cards, take a moment in a sound rig too.
constexpr unsigned patience = 3;

// Empty if a pool supplies work and credits it.
std::string trouble_with_pools(const RigStatus& rig) {
    if (rig.pools.empty()) return "";
    const PoolStatus current = current_pool(rig);
    if (current.state == PoolState::mining || !current.trouble.empty()) return current.trouble;
    const auto troubled = std::ranges::find_if(rig.pools, [](const PoolStatus& pool) {
        return pool.state != PoolState::disabled && !pool.trouble.empty();
    });
    return troubled != rig.pools.end() ? troubled->trouble : "no work from the pool";
}

}  // namespace

Health health_of(const Snapshot& snapshot) {
    if (const std::string trouble = trouble_with_pools(snapshot.rig); !trouble.empty())
        return {false, printable(trouble)};
    const std::size_t mining = std::ranges::count_if(
        snapshot.cards, [](const Card& card) { return card.work.state == WorkerState::mining; });
    if (mining == 0) return {false, "no card is mining"};
    if (mining == snapshot.cards.size()) return {true, "ok"};
    return {true, fmt::format("only {} of {} cards mining", mining, snapshot.cards.size())};
}

void HealthLog::note(const Snapshot& snapshot) {
    const Health health = health_of(snapshot);
    const bool is_starting = std::ranges::any_of(
        snapshot.cards, [](const Card& card) { return card.work.state == WorkerState::starting; });
    bad_samples_ = health.earning || is_starting ? 0 : bad_samples_ + 1;
    if (has_complained_ ? health.earning : bad_samples_ >= patience) {
        has_complained_ = !health.earning;
        if (health.earning) log_.notice("Earning again");
        if (!health.earning) log_.error("Not earning: {}", health.summary);
        on_change_(health);
    }
    if (!is_starting) note_share_time(snapshot);
}

// Again every hour. On a node each share is a block, and the user expects to wait.
void HealthLog::note_share_time(const Snapshot& snapshot) {
    constexpr unsigned hour = 3600;
    const PoolStatus pool = current_pool(snapshot.rig);
    const bool is_node = !pool.url.starts_with("stratum") && pool.hashes_per_share == pool.hashes_per_block;
    const std::optional<double> seconds = snapshot.seconds_per_share();
    if (!seconds) return;
    slow_samples_ = *seconds > hour && !is_node ? slow_samples_ + 1 : 0;
    if (slow_samples_ % hour != patience) return;
    log_.warning(
        "At this rate a share for {} takes {} on average; use a port with a lower difficulty, or "
        "--suggest-diff",
        pool.name, format_duration(*seconds));
}

}  // namespace lodeminer::monitor
