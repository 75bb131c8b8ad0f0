#pragma once

#include <optional>
#include <string_view>

#include "lodeminer/digest.hpp"
#include "lodeminer/small_list.hpp"

namespace lodeminer {

// How a node that serves several algorithms, as DigiByte's does, knows one of them.
struct NodeAlgorithm {
    static constexpr u32 version_mask = 0x0f00;

    std::string_view name;
    u32 version_bits = 0;
};

// What pools and nodes do differently for each algorithm.
struct Conventions {
    // The share target is 0xffff * 2^208 * difficulty_factor / difficulty.
    double difficulty_factor = 1;
    // The factors of pool programs that count otherwise.
    SmallList<double, 2> other_factors = {};
    Digest (*coinbase_hash)(ByteView coinbase) = nullptr;
    Digest (*merkle_parent)(const Digest& left, const Digest& right) = nullptr;
    // phi2: a header may continue with a state root and a UTXO root.
    bool header_roots = false;
    // zr5: getwork data is not word-swapped, and flagged work needs the block's transactions.
    bool proof_of_knowledge = false;
    std::optional<NodeAlgorithm> digibyte = std::nullopt;
};

}  // namespace lodeminer
