#pragma once

#include "cuda/search.hpp"

namespace lodeminer::cuda {

// A cache line each: atomic additions to one line wait for each other.
struct alignas(128) Counter {
    u32 value;
};

// Counters in device memory, a set for each stream. Kernels take their work from them.
class BatchCounters {
public:
    // Beyond the work of any batch, whatever a counter counts.
    static constexpr u32 exhausted = 1 << 24;

    explicit BatchCounters(std::size_t count = 1)
        : count_(count), memory_(allocate<Counter>(stream_count * count)) {}

    void grow_to(std::size_t count) {
        if (count > count_) *this = BatchCounters{count};
    }

    // The batch's set, for what is queued next on its stream. Each counter is zero, or `exhausted` if the
    // batch is cancelled. That is decided once, so a batch runs whole or not at all.
    Counter* reset_for(const Batch& batch) const;

private:
    std::size_t count_;
    DeviceMemory<Counter> memory_;
};

}  // namespace lodeminer::cuda
