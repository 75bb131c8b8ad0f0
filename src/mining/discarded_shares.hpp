#pragma once

#include "lodeminer/job.hpp"

namespace lodeminer::mining {

// For measurements, which mine with no pool.
class DiscardedShares final : public ShareSink {
public:
    void post(Share /*share*/) override {}
    void want_work() override {}
};

}  // namespace lodeminer::mining
