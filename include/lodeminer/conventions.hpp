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
    // A header may continue with a state root and a UTXO root.
    bool header_roots = false;
    // getwork sends each 32-bit word of the header back to front.
    bool getwork_swaps_words = true;
    // Proof of knowledge: with this bit set in its version, a header's hash reads the block's transactions.
    u32 knowledge_flag = 0;
    // The field of a block template by which a node asks us to set that bit.
    std::string_view knowledge_field = {};
    std::optional<NodeAlgorithm> on_node = std::nullopt;

    constexpr bool needs_transactions(u32 version) const { return (version & knowledge_flag) != 0; }
};

}  // namespace lodeminer
