#pragma once

#include <memory>
#include <vector>

#include "lodeminer/digest.hpp"
#include "lodeminer/header.hpp"

namespace lodeminer {

// A block's serialized transactions, coinbase first.
using Transactions = std::vector<Bytes>;

// zr5's version word: this bit asks for proof of knowledge, and the upper half is derived for each nonce.
constexpr u32 proof_of_knowledge_flag = 0x8000;
constexpr u32 proof_of_knowledge_field = 0xffff0000;

// All that is needed to try nonces. The header's own nonce is ignored.
struct Puzzle {
    Header header;
    Target target;
    // Null except for zr5 with proof of knowledge.
    std::shared_ptr<const Transactions> transactions = nullptr;
};

// A finished header and its digest. The whole header is here because zr5 rewrites the version too.
struct Solution {
    Header header;
    Digest digest;

    bool operator==(const Solution&) const = default;
};

}  // namespace lodeminer
