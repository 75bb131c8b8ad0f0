#pragma once

#include <memory>
#include <vector>

#include "cuda/search.hpp"

// The engine that runs any chain. A puzzle's header comes as the first stage reads it.
namespace lodeminer::cuda {

std::unique_ptr<Search> chain_search(const Chain& chain, const Card& card);

// Each nonce's whole digest, from the same kernels.
std::vector<Digest> chain_digests(const Chain& chain, const Card& card, const Puzzle& puzzle,
                                  NonceRange nonces);

}  // namespace lodeminer::cuda
