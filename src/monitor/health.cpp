#include "monitor/health.hpp"

#include <algorithm>
#include <utility>

namespace lodeminer::monitor {
namespace {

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
    // Connecting, and testing the cards, take a moment in a sound rig too.
    constexpr unsigned patience = 3;
    const Health health = health_of(snapshot);
    const bool is_starting = std::ranges::any_of(
        snapshot.cards, [](const Card& card) { return card.work.state == WorkerState::starting; });
    bad_samples_ = health.earning || is_starting ? 0 : bad_samples_ + 1;
    if (health.earning && std::exchange(has_complained_, false)) log_.notice("Earning again");
    if (bad_samples_ >= patience && !std::exchange(has_complained_, true))
        log_.error("Not earning: {}", health.summary);
}

}  // namespace lodeminer::monitor
