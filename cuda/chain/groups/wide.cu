// All of phi and skunk, for cards with room for three tables.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/echo.cuh"
#include "cuda/hashes/fugue.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind wide_group =
    FusedKernel<512, Run<Echo512>, Run<Fugue512>, Run<Streebog512>, Run<CubeHash512>, Run<Jh512>,
                Run<Skein512>, RunOnHeader<Skein512>, RunFold32>::kind("wide");

}  // namespace lodeminer::cuda
