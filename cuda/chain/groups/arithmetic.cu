// The 512-bit hashes that need no table.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/bmw512.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

struct ArithmeticGroup : Group<Run<Blake512>, RunOnHeader<Blake512>, Run<Bmw512>, Run<CubeHash512>,
                               Run<Jh512>, Run<Keccak512>, Run<Skein512>, RunOnHeader<Skein512>> {};

extern constexpr KernelKind arithmetic_group = kind_of<ArithmeticGroup>("arithmetic");

}  // namespace lodeminer::cuda
