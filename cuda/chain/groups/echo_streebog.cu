// ECHO and Streebog, whose tables together fit a GeForce's 99 KB, and the stages that chains put after them.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/echo.cuh"
#include "cuda/hashes/folds.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/hashes/streebog.cuh"

namespace lodeminer::cuda {

struct EchoStreebogGroup : Group<Run<Echo512>, Run<Streebog512>, Run<Skein512>, Run<Fold32>> {};

extern constexpr KernelKind echo_streebog_group = kind_of<EchoStreebogGroup>("echo_streebog");

}  // namespace lodeminer::cuda
