#include "cuda/counters.hpp"
#include "cuda/intrinsics.cuh"

namespace lodeminer::cuda {
namespace {

// For one warp.
__global__ void reset_counters(Counter* counters, u32 count, const volatile u32* cancel, Findings* findings) {
    const bool cancelled =
        __shfl_sync(whole_warp, threadIdx.x == 0 && cancel != nullptr ? *cancel : 0, 0) != 0;
    for (u32 i = threadIdx.x; i < count; i += warp_size)
        counters[i].value = cancelled ? BatchCounters::exhausted : 0;
    if (cancelled && threadIdx.x == 0) findings->cancelled = 1;
}

}  // namespace

Counter* BatchCounters::reset_for(const Batch& batch) const {
    Counter* const counters = memory_.get() + batch.slot * count_;
    launch(reset_counters, {1, warp_size}, batch.stream, counters, static_cast<u32>(count_), batch.cancel,
           batch.goal.findings);
    return counters;
}

}  // namespace lodeminer::cuda
