#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lodeminer/gpu_info.hpp"

// Snapshots of a running miner, for the log and the APIs. They hold no secret. Their strings may come from a
// pool or a user, so whatever shows them must escape them.
namespace lodeminer {

struct ShareCounts {
    u64 accepted = 0;
    u64 rejected = 0;
    u64 unanswered = 0;
    u64 stale = 0;  // never sent, because their job or connection had ended
    u64 blocks = 0;
    double credited_hashes = 0;  // the work that the accepted shares stand for
    double best_difficulty = 0;
    std::map<std::string, u64> reject_reasons;  // of bounded size
    // By Share::finder.
    std::map<std::string, u64> accepted_from;
    std::map<std::string, u64> rejected_from;

    ShareCounts& operator+=(const ShareCounts& more) {
        accepted += more.accepted;
        rejected += more.rejected;
        unanswered += more.unanswered;
        stale += more.stale;
        blocks += more.blocks;
        credited_hashes += more.credited_hashes;
        best_difficulty = std::max(best_difficulty, more.best_difficulty);
        for (const auto& [reason, count] : more.reject_reasons) reject_reasons[reason] += count;
        for (const auto& [finder, count] : more.accepted_from) accepted_from[finder] += count;
        for (const auto& [finder, count] : more.rejected_from) rejected_from[finder] += count;
        return *this;
    }
};

// What is kept of a pool when the miner restarts.
struct PoolTotals {
    ShareCounts shares;
    u64 disconnects = 0;
};

enum class PoolState { disabled, standby, connecting, mining, waiting_to_retry };

struct PoolStatus {
    std::string name;  // the user's name for it, or host:port
    std::string url;   // without credentials
    std::string user;  // empty for HTTP pools
    std::string algorithm;
    PoolState state = PoolState::standby;
    std::string trouble;  // why work for it is not credited, if that is known
    ShareCounts shares;
    std::string job_id;
    std::optional<u64> height;
    double difficulty = 0;
    double network_difficulty = 0;
    unsigned extranonce2_size = 0;
    std::string extranonce2;  // in hex, of the last share
    u64 disconnects = 0;
    std::chrono::milliseconds last_round_trip{};
    std::chrono::seconds mining_time{};
    std::chrono::seconds waiting_time{};
    std::optional<std::chrono::seconds> since_last_share;  // that it accepted
    // On average. Zero if unknown.
    double hashes_per_share = 0;
    double hashes_per_block = 0;
};

enum class WorkerState { starting, mining, waiting_for_work, paused, failed };

struct WorkerStatus {
    std::optional<GpuInfo> gpu;  // none for a CPU thread
    WorkerState state = WorkerState::starting;
    double hash_rate = 0;  // per second; zero unless mining
    u64 hashes = 0;
    u64 solutions = 0;
    u64 wrong_results = 0;
    u64 batch_size = 0;
    u64 right_results = 0;  // the solutions, and the easier finds that only test the device
    u64 accepted = 0;
    u64 rejected = 0;
    std::string trouble;  // why it is paused or has failed
    u64 faults = 0;
    std::string last_fault;  // its cause
    std::chrono::seconds since_last_fault{};

    // The part of its results that failed the CPU check.
    double error_rate() const {
        return wrong_results == 0
                   ? 0
                   : static_cast<double>(wrong_results) / static_cast<double>(wrong_results + right_results);
    }
};

struct RigStatus {
    std::string algorithm;
    std::vector<WorkerStatus> workers;
    std::vector<PoolStatus> pools;
    std::size_t current_pool = 0;
    std::chrono::seconds uptime{};
    u64 restarts = 0;
    ShareCounts former_pools;  // of those that are no longer listed

    ShareCounts total_shares() const {
        ShareCounts total = former_pools;
        for (const PoolStatus& pool : pools) total += pool.shares;
        return total;
    }
};

}  // namespace lodeminer
