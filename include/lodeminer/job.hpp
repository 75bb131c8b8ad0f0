#pragma once

#include <memory>
#include <string>
#include <utility>

#include "lodeminer/puzzle.hpp"

// The seam between pools and devices: jobs go one way, shares the other.
namespace lodeminer {

// A numbered series of puzzles, all with different headers. Immutable, so any thread may use it.
class Job {
public:
    virtual ~Job() = default;

    // The algorithm's main name.
    virtual const std::string& algorithm() const = 0;
    // Equal for jobs whose puzzles have the same headers, as when a pool repeats a job with another
    // difficulty. Hand-out then carries on where it was, so that no share is found twice.
    virtual Digest search_space() const = 0;
    // At least 1.
    virtual u64 puzzle_count() const = 0;
    // May hash a whole coinbase: call it outside locks.
    virtual Puzzle puzzle(u64 index) const = 0;
};

// A solution that has passed the CPU check.
struct Share {
    std::shared_ptr<const Job> job;
    u64 puzzle_index = 0;
    Solution solution;
    std::string finder = {};  // the device's label, such as "GPU #0"
};

// Where a pool puts work. Safe to call from any thread.
class JobSink {
public:
    virtual ~JobSink() = default;

    // Devices leave what they are doing, queued jobs included, and start on this job.
    virtual void replace(std::shared_ptr<const Job> job) = 0;
    // Devices start on this job once the earlier ones are handed out.
    virtual void enqueue(std::shared_ptr<const Job> job) = 0;
    // No work is live: devices stop.
    virtual void withdraw() = 0;
    // How many more puzzles would keep every device from waiting. Zero while there are enough.
    virtual u64 puzzles_wanted() const = 0;
    // False while every device lacks the memory for this algorithm.
    virtual bool can_mine(const std::string& /*algorithm*/) const { return true; }
};

// Where devices report. Safe to call from any thread, and never blocks.
class ShareSink {
public:
    virtual ~ShareSink() = default;

    virtual void post(Share share) = 0;
    // JobSink::puzzles_wanted() has risen above zero.
    virtual void want_work() = 0;
};

}  // namespace lodeminer
