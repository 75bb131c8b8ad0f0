#pragma once

#include <algorithm>

#include "lodeminer/digest.hpp"
#include "mining/rate_meter.hpp"

namespace lodeminer::mining {

// The target that a device meets about once a second. However hard the pool's is, the device also reports
// these finds, so that the CPU always has something to check it by.
class CheckTarget {
public:
    // None can meet it until the device has been timed.
    const Target& target() const { return target_; }

    // The device begins to work, after a rest that must not count.
    void resume(Clock::time_point now) {
        since_ = now;
        hashes_ = 0;
    }

    void record(Clock::time_point now, u64 hashes) {
        hashes_ += hashes;
        const double seconds = Seconds{now - since_}.count();
        if (seconds < (rate_ > 0 ? 1 : 0.1)) return;
        const double rate = static_cast<double>(hashes_) / seconds;
        resume(now);
        // A change restarts the scan, so small ones are passed over.
        if (rate > rate_ * 0.8 && rate < rate_ * 1.25) return;
        rate_ = std::max(rate, 1.0);
        target_ = Target::one_in(rate_);
    }

private:
    Target target_;
    double rate_ = 0;
    Clock::time_point since_;
    u64 hashes_ = 0;
};

}  // namespace lodeminer::mining
