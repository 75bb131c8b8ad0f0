#pragma once

#include "cuda/runtime.hpp"
#include "cuda/words.hpp"
#include "lodeminer/device.hpp"

namespace lodeminer::cuda {

// One batch's results. Kernels write them straight into the host's memory: finds are rare, while a copy would
// cost the host time for every batch.
struct Findings {
    u32 count;  // starts at zero and goes on past the capacity, which is how an overflow shows
    u32 cancelled;
    Words<Candidates::capacity> nonces;
};

// A kernel argument: which nonces to try, and where the good ones go.
struct Goal {
    u32 first_nonce;
    u32 count;
    u32 threshold;  // the target's top 32 bits
    Findings* findings;

    static Goal of(NonceRange nonces, const Target& target, Findings* findings) {
        return {static_cast<u32>(nonces.begin), static_cast<u32>(nonces.size()), target.limit.top_word(),
                findings};
    }
};

// Batches take turns on these, so that one fills the multiprocessors that the other's tail leaves.
constexpr unsigned stream_count = 2;

struct Batch {
    Goal goal;
    cudaStream_t stream;
    unsigned slot;  // the stream's number; a search has a workspace for each
    // In host memory. If it is set when the batch's turn comes, the batch does not run.
    const u32* cancel = nullptr;
};

// The kernels and memory with which one card runs one algorithm. The terms are those of Device.
class Search {
public:
    virtual ~Search() = default;

    // The constructor loads the kernels, unless they depend on the header.
    virtual void load(const Header& /*header*/) {}
    virtual std::vector<std::string> tunings() const { return {""}; }
    virtual void prepare(const Puzzle& puzzle, unsigned tuning) = 0;
    // Only queues work on the batch's stream.
    virtual void start(const Batch& batch) = 0;
    virtual std::vector<Digest> digests(NonceRange /*nonces*/) { return {}; }

    virtual u64 max_batch() const { return u64{1} << 30; }
    virtual u64 batch_alignment() const { return warp_size; }
};

}  // namespace lodeminer::cuda
