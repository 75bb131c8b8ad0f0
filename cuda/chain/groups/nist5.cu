// All of nist5. It runs in shifts, which leave room in the instruction cache for the larger JH.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/groestl.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind nist5_group =
    FusedKernel<512, RunOnHeader<Blake512>, Run<Groestl512>, Run<UnrolledJh512>, Run<Keccak512>,
                Run<Skein512>>::kind("nist5");

}  // namespace lodeminer::cuda
