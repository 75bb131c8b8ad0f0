#pragma once

#include <vector>

#include "pool/pool_job.hpp"

namespace lodeminer::pool {

// A coinbase with a gap for extranonce2, and its path to the merkle root.
struct Coinbase {
    Bytes head;
    std::size_t extranonce2_size = 0;
    Bytes tail;
    std::vector<Digest> branches;
};

// Work from Stratum or a block template. Puzzles count extranonce2 upwards, little-endian. Only when that
// runs out, as one byte does in a minute or two on a fast card, does the time go up by a second.
class CoinbaseJob : public PoolJob {
public:
    CoinbaseJob(JobOrigin origin, JobFacts facts, Coinbase coinbase);

    Digest search_space() const final { return search_space_; }
    u64 puzzle_count() const final;
    Puzzle puzzle(u64 index) const override;
    Bytes extranonce2(u64 index) const final;

    Bytes coinbase(u64 index) const;

private:
    u64 extranonce2_count() const;
    Header header(u64 index) const;

    Coinbase coinbase_;
    Digest search_space_;
};

}  // namespace lodeminer::pool
