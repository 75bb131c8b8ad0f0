#pragma once

#include <optional>
#include <vector>

#include "algos/common/algorithm.hpp"
#include "support/json.hpp"

// The known answers in tests/data, in the program's own types.
namespace lodeminer::test {

struct DigestVector {
    Puzzle puzzle;
    Solution answer;
};

struct ScanVector {
    Puzzle puzzle;
    NonceRange nonces;
    std::vector<Solution> solutions;
    // Its digest equals the target, or exceeds it by one.
    u32 borderline_nonce = 0;
};

// The algorithm's own known answer comes first.
std::vector<DigestVector> digest_vectors(const Algorithm& algorithm);
std::vector<ScanVector> scan_vectors(const Algorithm& algorithm);

Bytes bytes_of(const Json& hex);
std::shared_ptr<const Transactions> transactions_of(const Json& list);

// Runs the algorithm's scanhash. Throws if the device reports a wrong result or leaves nonces untried.
std::vector<Solution> solutions_of(const Algorithm& algorithm, Scanner& scanner, const Puzzle& puzzle,
                                   NonceRange nonces, std::optional<unsigned> tuning = std::nullopt);

// The same by trying each nonce with sph.
std::vector<Solution> reference_solutions(const Algorithm& algorithm, const Puzzle& puzzle,
                                          NonceRange nonces);

}  // namespace lodeminer::test
