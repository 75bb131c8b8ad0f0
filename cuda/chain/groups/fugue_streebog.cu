// Fugue and Streebog, whose tables together fit a GeForce's 99 KB, and the hashes that chains put before
// them.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/fugue.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

struct FugueStreebogGroup
    : Group<Run<Fugue512>, Run<Streebog512>, Run<CubeHash512>, Run<Jh512>, RunOnHeader<Skein512>> {};

extern constexpr KernelKind fugue_streebog_group = kind_of<FugueStreebogGroup>("fugue_streebog");

}  // namespace lodeminer::cuda
