// Every hash that needs no table, in every form.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/bmw512.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/sha256.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind arithmetic_group =
    FusedKernel<512, Run<Blake512>, RunOnHeader<Blake512>, Run<Bmw512>, Run<CubeHash512>,
                RunOnHeader<CubeHash512>, Run<Jh512>, RunOnHeader<Jh512>, RunOnHeader<Keccak256>,
                Run<Keccak512>, RunOnHeader<Keccak512>, Run<Sha256>, Run<Sha256, Input::short_value>,
                RunOnHeader<Sha256>, Run<Skein512>, RunOnHeader<Skein512>, RunFold16, RunFold32,
                RunReverse>::kind("arithmetic");

}  // namespace lodeminer::cuda
