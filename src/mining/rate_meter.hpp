#pragma once

#include <chrono>
#include <deque>

#include "lodeminer/bytes.hpp"

namespace lodeminer::mining {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Hashes per second over a sliding window. Not thread-safe.
class RateMeter {
public:
    explicit RateMeter(Seconds window) : window_(window) {}

    // Work begins. A short wait for it counts against the rate; after a long one the meter starts afresh.
    void resume(Clock::time_point now);
    // These hashes were finished since the last call. resume() must have come first.
    void record(Clock::time_point now, u64 hashes);

    double rate() const;

private:
    struct Mark {
        Clock::time_point time;
        u64 hashes = 0;
    };

    Seconds window_;
    std::deque<Mark> marks_;  // at least a second apart
    Mark latest_;
};

}  // namespace lodeminer::mining
