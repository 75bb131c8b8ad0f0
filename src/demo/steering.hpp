#pragma once

#include "demo/pool_options.hpp"

namespace lodeminer::demo {

// Finds the work per share at which a miner of unknown speed sends shares at the wanted rate. It comes from
// above, because a slow miner only has to wait, whereas a fast one would flood.
class Steering {
public:
    Steering(double shares_per_second, double expected_hash_rate, Time now);

    double hashes_per_share() const { return hashes_per_share_; }
    void count_share(double hashes);
    void adjust(Time now);

private:
    // What the shares since `since_` suggest, or the present value while they are too few to tell.
    double suggestion(double seconds) const;

    double shares_per_second_;
    double hashes_per_share_;
    bool has_seen_share_ = false;
    Time since_;
    double shares_ = 0;
    double hashes_ = 0;
};

}  // namespace lodeminer::demo
