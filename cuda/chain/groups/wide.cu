// ECHO, Fugue and Streebog in one launch, for cards with room for their three tables.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/echo.cuh"
#include "cuda/hashes/folds.cuh"
#include "cuda/hashes/fugue.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

struct WideGroup : Group<Run<Echo512>, Run<Fugue512>, Run<Streebog512>, Run<CubeHash512>, Run<Jh512>,
                         Run<Skein512>, RunOnHeader<Skein512>, Run<Fold32>> {};

extern constexpr KernelKind wide_group = kind_of<WideGroup>("wide");

}  // namespace lodeminer::cuda
