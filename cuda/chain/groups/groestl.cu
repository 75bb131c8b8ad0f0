// Grøstl, and the hashes that meet it in zr5, quark, jha and myr-gr.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/groestl.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/sha256.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

extern constexpr KernelKind groestl_group =
    FusedKernel<512, Run<Groestl512>, RunOnHeader<Groestl512>, Run<Blake512>, RunOnHeader<Blake512>,
                Run<Jh512>, Run<Keccak512>, RunKeccakOnSealedHeader, Run<Sha256>, Run<Skein512>,
                RunZr5Seal>::kind("groestl");

}  // namespace lodeminer::cuda
