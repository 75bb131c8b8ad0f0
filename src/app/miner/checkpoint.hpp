#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "lodeminer/status.hpp"
#include "monitor/history.hpp"

namespace lodeminer::app {

// A card's faults, which decide when it may mine again. Times count from the start of the program.
struct FaultHistory {
    static constexpr unsigned max_strikes = 5;
    static constexpr std::chrono::minutes forgiven_after{10};  // of mining
    static constexpr std::chrono::hours left_out_for{1};

    u64 count = 0;
    unsigned strikes = 0;  // the faults that have not been forgiven
    std::chrono::milliseconds last_time{};
    std::string last_cause = {};

    void add(std::string cause, std::chrono::milliseconds now);

    // 1 s after the first strike and twice as long after each further one, until the last leaves the card
    // out.
    std::chrono::seconds back_off() const;
    std::chrono::milliseconds rejoins_at() const { return last_time + back_off(); }
    bool is_left_out(std::chrono::milliseconds now) const {
        return strikes == max_strikes && now < rejoins_at();
    }
};

// What one miner process hands to the next.
struct Checkpoint {
    struct Worker {
        std::optional<GpuInfo> gpu;  // only what names the card
        FaultHistory faults = {};
        u64 hashes = 0;
        u64 solutions = 0;
        u64 wrong_results = 0;
        u64 right_results = 0;
        std::optional<u64> batch_size = std::nullopt;
    };

    std::vector<Worker> workers;
    std::vector<PoolTotals> pools;
    ShareCounts former_pools;  // as in RigStatus
    monitor::History::Curve curve;
    bool earning_has_stopped = false;
    // The configuration file's text at the latest reload, if there was one.
    std::optional<std::string> reloaded_config;
    // The API's latest order, if there was one since the pools were loaded.
    std::optional<std::string> ordered_url;
    std::optional<std::size_t> ordered_pool;

    PoolTotals totals_of(std::size_t pool) const { return pool < pools.size() ? pools[pool] : PoolTotals{}; }

    // Empty text gives an empty checkpoint.
    static Checkpoint from_text(const std::string& text);
    // On one line.
    std::string text() const;
};

}  // namespace lodeminer::app
