// Streebog, and the hashes that follow it in gostd and phi2.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind streebog_group =
    FusedKernel<512, Run<Streebog512>, RunOnHeader<Streebog512>, Run<Streebog256>, Run<Skein512>, RunFold32,
                RunReverse>::kind("streebog");

}  // namespace lodeminer::cuda
