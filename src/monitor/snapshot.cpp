#include "monitor/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lodeminer::monitor {
namespace {

bool same_card(const WorkerStatus& one, const WorkerStatus& other) {
    return one.gpu && other.gpu ? one.gpu->index == other.gpu->index : !one.gpu && !other.gpu;
}

void add_work(WorkerStatus& total, const WorkerStatus& worker) {
    if (worker.state == WorkerState::mining) total.state = worker.state;
    total.hash_rate += worker.hash_rate;
    total.hashes += worker.hashes;
    total.solutions += worker.solutions;
    total.right_results += worker.right_results;
    total.wrong_results += worker.wrong_results;
    total.accepted += worker.accepted;
    total.rejected += worker.rejected;
    if (total.state == WorkerState::mining) total.trouble.clear();
    if (worker.faults > 0 && (total.faults == 0 || worker.since_last_fault < total.since_last_fault)) {
        total.last_fault = worker.last_fault;
        total.since_last_fault = worker.since_last_fault;
    }
    total.faults += worker.faults;
}

std::optional<double> seconds_for(double hashes, const RigStatus& rig) {
    const double rate = total_rate(rig);
    return hashes > 0 && rate > 0 ? std::optional{hashes / rate} : std::nullopt;
}

}  // namespace

const Card& Snapshot::card_of(const WorkerStatus& worker) const {
    return *std::ranges::find_if(cards, [&](const Card& card) { return same_card(card.work, worker); });
}

std::optional<double> Snapshot::watts() const {
    std::optional<double> total;
    for (const Card& card : cards) {
        if (!card.reading.watts) return std::nullopt;
        total = total.value_or(0) + *card.reading.watts;
    }
    return total;
}

double Snapshot::credited_rate() const {
    const std::vector<ChartPoint> chart = history.chart();
    return chart.empty() ? 0 : chart.back().credited_rate;
}

std::optional<double> Snapshot::seconds_per_share() const {
    return seconds_for(current_pool(rig).hashes_per_share, rig);
}

std::optional<double> Snapshot::seconds_per_block() const {
    return seconds_for(current_pool(rig).hashes_per_block, rig);
}

std::vector<Card> group_by_card(const RigStatus& rig,
                                const std::function<CardReading(const GpuInfo&)>& read) {
    std::vector<Card> cards;
    for (const WorkerStatus& worker : rig.workers) {
        const auto known =
            std::ranges::find_if(cards, [&](Card& card) { return same_card(card.work, worker); });
        if (known != cards.end()) {
            add_work(known->work, worker);
        } else {
            cards.push_back({worker, worker.gpu ? read(*worker.gpu) : CardReading{}});
        }
    }
    return cards;
}

double total_rate(const RigStatus& rig) {
    double total = 0;
    for (const WorkerStatus& worker : rig.workers) total += worker.hash_rate;
    return total;
}

PoolStatus current_pool(const RigStatus& rig) {
    return rig.current_pool < rig.pools.size() ? rig.pools[rig.current_pool] : PoolStatus{};
}

double known_difficulty(const PoolStatus& pool) {
    return pool.network_difficulty > 0 ? pool.network_difficulty : pool.difficulty;
}

int gpu_number(const RigStatus& rig, std::size_t worker) {
    const std::optional<GpuInfo>& gpu = rig.workers[worker].gpu;
    return gpu ? gpu->index : static_cast<int>(worker);
}

std::string_view name_of(WorkerState state) {
    switch (state) {
        case WorkerState::starting: return "starting";
        case WorkerState::mining: return "mining";
        case WorkerState::waiting_for_work: return "waiting_for_work";
        case WorkerState::paused: return "paused";
        case WorkerState::failed: break;
    }
    return "failed";
}

std::string_view name_of(PoolState state) {
    switch (state) {
        case PoolState::disabled: return "disabled";
        case PoolState::standby: return "standby";
        case PoolState::connecting: return "connecting";
        case PoolState::mining: return "mining";
        case PoolState::waiting_to_retry: break;
    }
    return "waiting_to_retry";
}

}  // namespace lodeminer::monitor
