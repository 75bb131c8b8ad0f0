#pragma once

#include "cuda/search.hpp"

namespace lodeminer::cuda {

// A cache line each: atomic additions to one line wait for each other.
struct alignas(128) Counter {
    u32 value;
};

// Counters in device memory, a set for each batch in flight. Kernels take their work from them.
class BatchCounters {
public:
    explicit BatchCounters(std::size_t count = 1)
        : count_(count), memory_(allocate<Counter>(Device::max_batches_in_flight * count)) {}

    void grow_to(std::size_t count) {
        if (count > count_) *this = BatchCounters{count};
    }

    // The batch's set, which is zero for what is queued next on its stream.
    Counter* zeroed_for(const Batch& batch) const {
        Counter* const counters = memory_.get() + batch.slot * count_;
        check(cudaMemsetAsync(counters, 0, count_ * sizeof(Counter), batch.stream), "cudaMemsetAsync");
        return counters;
    }

private:
    std::size_t count_;
    DeviceMemory<Counter> memory_;
};

}  // namespace lodeminer::cuda
