// Streebog, and the stages that chains put after it.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/folds.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

struct StreebogGroup : Group<Run<Streebog512>, RunOnHeader<Streebog512>, Run<Streebog256>, Run<Skein512>,
                             Run<Fold32>, Run<Reverse>> {};

extern constexpr KernelKind streebog_group = kind_of<StreebogGroup>("streebog");

}  // namespace lodeminer::cuda
