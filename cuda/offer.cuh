#pragma once

#include "cuda/intrinsics.cuh"
#include "cuda/search.hpp"

namespace lodeminer::cuda {

// Reports the nonce if it meets the goal. `top_word` is the digest's bytes 28 to 31, little-endian. A kernel
// may offer nonces outside the goal's range, but none twice.
DEVICE void offer(const Goal& goal, u32 nonce, u32 top_word) {
    if (top_word <= goal.threshold && nonce - goal.first_nonce < goal.count) {
        const u32 place = atomicAdd(&goal.findings->count, 1U);
        if (place < Candidates::capacity) goal.findings->nonces[place] = nonce;
    }
}

}  // namespace lodeminer::cuda
