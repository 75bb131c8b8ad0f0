#pragma once

#include <memory>
#include <vector>

#include "lodeminer/digest.hpp"
#include "lodeminer/header.hpp"

namespace lodeminer {

// A block's serialized transactions, coinbase first.
using Transactions = std::vector<Bytes>;

// All that is needed to try nonces. The header's own nonce is ignored.
struct Puzzle {
    Header header;
    Target target;
    // Null unless the header asks for proof of knowledge.
    std::shared_ptr<const Transactions> transactions = nullptr;
};

// A finished header and its digest. An algorithm may fill in more of the header than the nonce.
struct Solution {
    Header header;
    Digest digest;

    bool operator==(const Solution&) const = default;
};

// An algorithm on the CPU, for the header's own nonce: the answer against which every device is checked.
// Throws std::invalid_argument for a header of the wrong size, or one that needs transactions and has none.
using Check = Solution (*)(const Header& header, const Transactions* transactions);

inline Solution check_nonce(Check check, const Puzzle& puzzle, u64 nonce) {
    return check(puzzle.header.with_nonce(static_cast<u32>(nonce)), puzzle.transactions.get());
}

}  // namespace lodeminer
