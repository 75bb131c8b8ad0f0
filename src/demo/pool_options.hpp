#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "lodeminer/conventions.hpp"
#include "lodeminer/header.hpp"
#include "support/tcp_server.hpp"

// A pool for --demo and for measurements. It shares no protocol code with the client, so each checks the
// other.
namespace lodeminer::demo {

using Time = Conversation::Time;

// A miner's connection lasts, and checking its shares takes what time it needs.
constexpr ClientLimits miner_limits{.connections = 256, .lifetime = std::chrono::years{10}, .core_share = 1};

struct PoolOptions {
    // The proof of work. Called on the pool's own thread.
    std::function<Digest(const Header&)> hash;
    Conventions conventions;

    std::uint16_t port = 0;  // any free one
    // As sent in mining.set_difficulty. Without it, each miner's is steered towards `shares_per_second`.
    std::optional<double> difficulty;
    double shares_per_second = 4;
    // Where the steering starts. Too high a guess costs 0.4 s for each factor of 16; too low a one, a burst
    // of shares.
    double expected_hash_rate = 4e9;
    std::chrono::milliseconds job_interval{5000};
    // This often, the difficulty is doubled, or halved again.
    std::optional<std::chrono::milliseconds> difficulty_interval;
    // Each connection is closed at this age.
    std::optional<std::chrono::milliseconds> disconnect_interval;
};

struct PoolCounts {
    u64 connections = 0;
    u64 jobs = 0;
    u64 accepted = 0;
    // Refused shares.
    u64 stale = 0;
    u64 duplicate = 0;
    u64 low_difficulty = 0;
    u64 malformed = 0;
    // The work that the accepted shares stand for, and the time from the first job to the last of them.
    double credited_hashes = 0;
    double seconds = 0;

    u64 rejected() const { return stale + duplicate + low_difficulty + malformed; }
};

}  // namespace lodeminer::demo
