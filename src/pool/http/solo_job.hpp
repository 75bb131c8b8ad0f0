#pragma once

#include "pool/http/block_template.hpp"

namespace lodeminer::pool {

// What the miner puts into a coinbase.
struct Payout {
    Bytes script;
    std::string signature;
    // Random, so that rigs that mine to one address, and templates of one second, do not share headers.
    u64 salt = 0;
};

// A whole block but for its proof of work.
class SoloJob final : public CoinbaseJob {
public:
    // Throws std::invalid_argument if the node's flags overfill the coinbase's script.
    SoloJob(const JobOrigin& origin, BlockTemplate block, const Payout& payout);

    Puzzle puzzle(u64 index) const override;
    std::optional<Target> network_target() const override { return facts().target; }

    std::string block_hex(u64 index, const Header& solved) const;
    // The first block of the job, unsolved.
    std::string proposal_hex() const;
    // To be sent back with the block.
    const std::optional<std::string>& work_id() const { return work_id_; }

private:
    std::string block_hex(const Header& header, ByteView coinbase) const;

    Transactions transactions_;
    std::optional<std::string> work_id_;
    bool coinbase_has_witness_;
};

// The script's first item, as BIP 34 spells it.
Bytes push_height(u64 height);

}  // namespace lodeminer::pool
