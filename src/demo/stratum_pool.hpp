#pragma once

#include <string>

#include "demo/ledger.hpp"

namespace lodeminer::demo {

// Serves Stratum on 127.0.0.1 from a thread of its own until destroyed. It takes any login, and rebuilds and
// hashes the header of every share.
class StratumPool {
public:
    // Throws std::system_error if it cannot listen.
    explicit StratumPool(PoolOptions options);

    std::string url() const { return "stratum+tcp://127.0.0.1:" + std::to_string(server_.port()); }
    // May be called from any thread.
    PoolCounts counts() const { return ledger_.counts(); }

private:
    const PoolOptions options_;
    Ledger ledger_;
    double hash_rate_;  // the latest estimate, from which a new connection starts
    LoopbackServer server_;
};

}  // namespace lodeminer::demo
