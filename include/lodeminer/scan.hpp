#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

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
    // Some 20 times a second, as a batch ends, with all the nonces that were tried since the last call.
    // False ends the scan; the batches that have begun to run are finished and reported first.
    std::function<bool(u64 hashes)> on_progress = [](u64) { return true; };
    // Ends the scan in the same way, without waiting for the next call.
    std::stop_token stop = {};

    // One of the device's tunings. Without it the scanner tries them all in its first seconds on an
    // algorithm, keeps the best, and tells how each did.
    std::optional<unsigned> tuning = std::nullopt;
    std::function<void(const std::string& report)> on_tuned = [](const std::string&) {};
};

struct ScanResult {
    // The first `hashes` nonces of the range were tried, and all their solutions reported.
    u64 hashes = 0;
    u64 solutions = 0;
    u64 wrong_results = 0;
};

}  // namespace lodeminer
