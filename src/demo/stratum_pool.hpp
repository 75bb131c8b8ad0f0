#pragma once

#include <string>

#include "demo/counters.hpp"

namespace lodeminer::demo {

// Serves Stratum on 127.0.0.1 from a thread of its own until destroyed. It takes any login, and rebuilds and
// hashes the header of every share.
class StratumPool {
public:
    // Throws std::system_error if it cannot listen.
    explicit StratumPool(PoolOptions options);

    std::string url() const { return "stratum+tcp://127.0.0.1:" + std::to_string(server_.endpoint().port); }
    // May be called from any thread.
    PoolCounts counts() const { return counters_.counts(); }

private:
    const PoolOptions options_;
    Counters counters_;
    double hash_rate_;  // the latest estimate, from which a new connection starts
    TcpServer server_;
};

}  // namespace lodeminer::demo
