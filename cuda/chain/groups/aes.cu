// ECHO and Fugue, which share a small card's memory, and the hashes that chains put beside them.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/echo.cuh"
#include "cuda/hashes/folds.cuh"
#include "cuda/hashes/fugue.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

struct AesGroup : Group<Run<Echo512>, Run<Fugue512>, Run<CubeHash512>, Run<Jh512>, RunOnHeader<Jh512>,
                        Run<Keccak512>, Run<Skein512>, RunOnHeader<Skein512>, Run<Fold32>> {};

extern constexpr KernelKind aes_group = kind_of<AesGroup>("aes");

}  // namespace lodeminer::cuda
