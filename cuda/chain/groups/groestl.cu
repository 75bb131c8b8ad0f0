// Grøstl, and the hashes that chains put beside it.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/groestl.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/sha256.cuh"
#include "cuda/hashes/skein512.cuh"

namespace lodeminer::cuda {

struct GroestlGroup : Group<Run<Groestl512>, RunOnHeader<Groestl512>, Run<Blake512>, RunOnHeader<Blake512>,
                            Run<Jh512>, Run<Keccak512>, Run<Sha256>, Run<Skein512>> {};

extern constexpr KernelKind groestl_group = kind_of<GroestlGroup>("groestl");

}  // namespace lodeminer::cuda
