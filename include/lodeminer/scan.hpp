#pragma once

#include <functional>

#include "lodeminer/nonce_range.hpp"
#include "lodeminer/puzzle.hpp"

namespace lodeminer {

// The callbacks run on the scanning thread, while the device works on the next batch.
struct ScanRequest {
    Puzzle puzzle;
    NonceRange nonces = NonceRange::all();
    // Each solution once, in ascending order of nonce, after the CPU check.
    std::function<void(const Solution&)> on_solution = [](const Solution&) {};
    // A nonce that the device reported and the CPU check refutes.
    std::function<void(u32 nonce)> on_wrong_result = [](u32) {};
    // After each batch, every few milliseconds, with the number of nonces in it. False ends the scan; the
    // batch still in flight is finished and reported first.
    std::function<bool(u64 hashes)> on_batch = [](u64) { return true; };
};

struct ScanResult {
    // The first `hashes` nonces of the range were tried, and all their solutions reported.
    u64 hashes = 0;
    u64 solutions = 0;
    u64 wrong_results = 0;
};

}  // namespace lodeminer
