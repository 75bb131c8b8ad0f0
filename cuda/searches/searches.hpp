#pragma once

#include <memory>

#include "cuda/search.hpp"

namespace lodeminer::cuda {

// Some short chains have a kernel of their own, which computes no more than the comparison needs. Null for
// any other chain.
std::unique_ptr<Search> dedicated_search(const Chain& chain, const Card& card);

}  // namespace lodeminer::cuda
