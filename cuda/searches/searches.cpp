#include "cuda/searches/searches.hpp"

namespace lodeminer::cuda {

std::unique_ptr<Search> dedicated_search(const Chain& /*chain*/, const Card& /*card*/) { return nullptr; }

}  // namespace lodeminer::cuda
