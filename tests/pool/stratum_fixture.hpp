#pragma once

#include <gmock/gmock.h>

#include "tests/pool/support/scripts.hpp"

namespace lodeminer::test {

// A client that has just connected to its only pool.
struct Stratum : testing::Test {
    // Posts a share, and returns the parameters of the next submit.
    Json submitted(const Share& share) {
        rig.post(share);
        return pool.expect("mining.submit")["params"];
    }

    Port port;
    Rig rig{{pool_at(port.url("stratum+tcp"))}};
    StratumScript pool{port.accept()};
};

}  // namespace lodeminer::test
