#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "lodeminer/status.hpp"
#include "monitor/history.hpp"
#include "monitor/reading.hpp"

namespace lodeminer::monitor {

// A GPU, or the CPU, with the work of all its threads added up.
struct Card {
    WorkerStatus work;
    CardReading reading;

    std::string id() const { return work.gpu ? std::to_string(work.gpu->index) : "cpu"; }
    std::string name() const { return work.gpu ? work.gpu->name : "CPU"; }
    std::optional<double> efficiency() const { return hashes_per_joule(work.hash_rate, reading.watts); }
};

// Everything that the APIs and the log show, at one moment.
struct Snapshot {
    RigStatus rig;
    std::vector<Card> cards;
    History history;
    std::int64_t unix_time = 0;

    // `worker` must be one of the rig's.
    const Card& card_of(const WorkerStatus& worker) const;
    // Of all cards together; unknown if any card's is.
    std::optional<double> watts() const;
    double credited_rate() const;
    // On average, at the present rate on the current pool.
    std::optional<double> seconds_per_share() const;
    std::optional<double> seconds_per_block() const;
};

using SnapshotSource = std::function<Snapshot()>;

std::vector<Card> group_by_card(const RigStatus& rig, const std::function<CardReading(const GpuInfo&)>& read);

double total_rate(const RigStatus& rig);
// An empty one if there is none, as in a benchmark.
PoolStatus current_pool(const RigStatus& rig);
// The network's, or failing that the pool's.
double known_difficulty(const PoolStatus& pool);
// A worker's CUDA index, or for a CPU thread its own.
int gpu_number(const RigStatus& rig, std::size_t worker);

std::string_view name_of(WorkerState state);
std::string_view name_of(PoolState state);

}  // namespace lodeminer::monitor
