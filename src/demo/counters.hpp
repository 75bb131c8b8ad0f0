#pragma once

#include <mutex>

#include "demo/pool_options.hpp"

namespace lodeminer::demo {

// A pool's counts, kept by its own thread and read by any.
class Counters {
public:
    using Counter = u64 PoolCounts::*;

    // Returns the new count.
    u64 count(Counter counter) {
        const std::scoped_lock lock{mutex_};
        return ++(counts_.*counter);
    }

    // Returns the job's number, from 1.
    u64 count_job(Time now) {
        const u64 number = count(&PoolCounts::jobs);
        if (number == 1) first_job_ = now;
        return number;
    }

    void credit(const Target& target, Time now) {
        const std::scoped_lock lock{mutex_};
        ++counts_.accepted;
        counts_.credited_hashes += target.hashes_per_solution();
        counts_.seconds = std::chrono::duration<double>{now - first_job_}.count();
    }

    PoolCounts counts() const {
        const std::scoped_lock lock{mutex_};
        return counts_;
    }

private:
    mutable std::mutex mutex_;
    PoolCounts counts_;
    Time first_job_;
};

}  // namespace lodeminer::demo
