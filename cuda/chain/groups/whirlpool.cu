// The two Whirlpools, whose tables each take all of a small card's shared memory.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/whirlpool.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind whirlpool_group =
    FusedKernel<512, RunOnHeader<Whirlpool>, RunFold16, RunFold32>::kind("whirlpool");

extern constexpr KernelKind whirlpool_t_group =
    FusedKernel<512, Run<WhirlpoolT>, RunOnHeader<WhirlpoolT>>::kind("whirlpool_t");

}  // namespace lodeminer::cuda
