#include "cuda/runtime.hpp"

namespace lodeminer::cuda {
namespace {

__global__ void end_of_row() {}

}  // namespace

void mark_end_of_row() { launch(end_of_row, {1, 1}, nullptr); }

}  // namespace lodeminer::cuda
