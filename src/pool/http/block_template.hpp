#pragma once

#include "pool/coinbase_job.hpp"
#include "support/json.hpp"

namespace lodeminer::pool {

// What is left of a coinbase's 100 bytes of script after the height, the extranonce and a node's usual flags.
constexpr std::size_t max_signature_size = 60;

// The result of getblocktemplate.
struct BlockTemplate {
    Header header;  // without the merkle root
    Target target;
    u64 height = 0;
    u64 reward = 0;
    Bytes coinbase_flags;
    Bytes witness_commitment;   // an output script; empty if the block needs none
    Transactions transactions;  // without the coinbase
    std::vector<Digest> transaction_ids;
    std::optional<std::string> work_id;
    bool segwit_in_force = false;
    bool may_be_proposed = false;
};

// Throws std::invalid_argument for a malformed template, and Refusal for one that needs a rule or a payment
// that we do not build.
BlockTemplate parse_block_template(const Json& result, const Conventions& conventions);

// The siblings on the way from a block's coinbase to its merkle root, given the other leaves.
std::vector<Digest> merkle_branches(std::vector<Digest> leaves, const Conventions& conventions);

}  // namespace lodeminer::pool
