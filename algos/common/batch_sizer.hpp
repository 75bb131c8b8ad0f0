#pragma once

#include <chrono>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// Learns how many nonces a device tries in a given time.
class BatchSizer {
public:
    using Seconds = std::chrono::duration<double>;

    // A new job waits for the two batches that are running. Shorter ones would cost the card more half-empty
    // tails.
    static constexpr Seconds batch_time = std::chrono::microseconds{4500};

    // `elapsed` runs from the record before. Batches that run side by side end at uneven times, so no single
    // interval gives the rate.
    void record(u64 nonces, Seconds elapsed) {
        nonces_ = nonces_ * memory + static_cast<double>(nonces);
        time_ = time_ * memory + elapsed;
    }

    // How many nonces take that long. Zero until a batch has been recorded.
    u64 nonces_in(Seconds time) const {
        return time_ > Seconds::zero() ? static_cast<u64>(nonces_ * (time / time_)) : 0;
    }

private:
    static constexpr double memory = 0.875;

    double nonces_ = 0;
    Seconds time_{};
};

}  // namespace lodeminer
