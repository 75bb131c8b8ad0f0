#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "lodeminer/status.hpp"

namespace lodeminer::app {

// A card's recent faults, which decide when it may mine again. Times count from the start of the program.
class FaultHistory {
public:
    static constexpr unsigned max_strikes = 5;
    static constexpr std::chrono::minutes forgiven_after{10};

    FaultHistory() = default;
    FaultHistory(unsigned strikes, std::chrono::milliseconds last_fault)
        : strikes_(strikes), last_fault_(last_fault) {}

    void add_fault(std::chrono::milliseconds now);

    unsigned strikes() const { return strikes_; }
    std::chrono::milliseconds last_fault() const { return last_fault_; }
    bool left_out() const { return strikes_ >= max_strikes; }
    // 1 s after the first fault, and twice as long after each further one.
    std::chrono::seconds back_off() const;
    bool may_start(std::chrono::milliseconds now) const {
        return !left_out() && now >= last_fault_ + back_off();
    }

private:
    unsigned strikes_ = 0;
    std::chrono::milliseconds last_fault_{};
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
    std::vector<ShareCounts> pools;
    // The configuration file's text at the latest reload, if there was one.
    std::optional<std::string> reloaded_config;
    // The API's latest order, if there was one since the pools were loaded.
    std::optional<std::string> ordered_url;
    std::optional<std::size_t> ordered_pool;

    ShareCounts shares_of(std::size_t pool) const {
        return pool < pools.size() ? pools[pool] : ShareCounts{};
    }

    // Empty text gives an empty checkpoint.
    static Checkpoint from_text(const std::string& text);
    // On one line.
    std::string text() const;
};

}  // namespace lodeminer::app
