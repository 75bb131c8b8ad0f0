#pragma once

#include "lodeminer/chain.hpp"
#include "lodeminer/puzzle.hpp"

// Runs a chain with sph: the answer against which every device is checked.
namespace lodeminer {

// Throws std::invalid_argument, naming the cause, unless the chain can hash this header with these
// transactions.
void require_hashable(const Chain& chain, const Header& header, const Transactions* transactions);

// For a header that require_hashable() accepts. A proof-of-knowledge field is derived afresh, whatever it
// held.
Solution evaluate(const Chain& chain, const Header& header, const Transactions* transactions);

inline Solution evaluate(const Chain& chain, const Puzzle& puzzle, u64 nonce) {
    return evaluate(chain, puzzle.header.with_nonce(static_cast<u32>(nonce)), puzzle.transactions.get());
}

}  // namespace lodeminer
