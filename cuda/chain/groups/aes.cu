// ECHO and Fugue, and the hashes that meet them in phi, phi2, skunk and tribus.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/echo.cuh"
#include "cuda/hashes/fugue.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind aes_group =
    FusedKernel<512, Run<Echo512>, Run<Fugue512>, Run<CubeHash512>, Run<Jh512>, RunOnHeader<Jh512>,
                Run<Keccak512>, Run<Skein512>, RunOnHeader<Skein512>, RunFold32>::kind("aes");

}  // namespace lodeminer::cuda
