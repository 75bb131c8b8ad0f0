#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <stop_token>
#include <vector>

#include "algos/common/algorithm.hpp"
#include "lodeminer/status.hpp"
#include "mining/check_target.hpp"
#include "mining/device_slot.hpp"
#include "mining/rate_meter.hpp"
#include "mining/work_board.hpp"
#include "support/log.hpp"

namespace lodeminer::mining {

// A worker's totals as of the end of its latest batch.
struct Tally {
    Clock::time_point time;
    double hash_rate = 0;
    u64 hashes = 0;
    u64 solutions = 0;
    double expected_solutions = 0;
    u64 right_results = 0;
    u64 wrong_results = 0;
};

// Mines on one device. run() is the worker's thread; any other thread may use the rest.
class Worker {
public:
    static constexpr u64 max_wrong_results_in_a_row = 5;
    // A sound device misses this many expected finds in a row once in e^40 times.
    static constexpr double max_missed_finds = 40;

    Worker(DeviceSlot slot, WorkBoard& board, ShareSink& shares, const Log& log, Seconds rate_window);

    // Opens the device, tests it on `algorithms`, and mines until a stop is requested. A GPU is also tested
    // on any other algorithm before it mines it. It sits out an algorithm that does not fit its memory.
    // Throws DeviceError if the device fails, cannot be trusted or fits none of `algorithms`.
    void run(const std::stop_token& stop, std::span<const Algorithm* const> algorithms);

    // Takes effect within a tenth of a second. The worker's work goes back on the board meanwhile.
    void set_paused(bool paused);
    // For good: the rate reads zero from now on.
    void mark_failed();

    const DeviceSlot& slot() const { return slot_; }
    WorkerStatus status() const;
    Tally tally() const;
    // It is still trying the ways to run its algorithm, so its rate is not yet its best.
    bool is_tuning() const { return is_tuning_; }

private:
    // Work with its header built.
    struct Task {
        Work work;
        Puzzle puzzle;
    };

    std::optional<Task> take_task();
    void rest(const std::stop_token& stop);
    void prove(Scanner& scanner, const Algorithm& algorithm);
    // False if the device lacks the memory for what `use` does with it.
    bool fits(const Algorithm& algorithm, const std::function<void()>& use);
    void mine(Scanner& scanner, Task task, const std::stop_token& stop);
    // Until the work is done or unwanted, and then false, or until the check target has moved.
    bool scan(Scanner& scanner, const Algorithm& algorithm, Task& task, const std::stop_token& stop);
    void count_right_result();
    void count_wrong_result(u32 nonce);
    void count_progress(u64 hashes, double expected_solutions, double expected_finds);
    void enter(WorkerState state);

    const DeviceSlot slot_;
    WorkBoard& board_;
    ShareSink& shares_;
    const Log& log_;

    // The worker's thread alone uses these.
    std::optional<Task> next_;
    std::span<const Algorithm* const> algorithms_;
    std::vector<const Algorithm*> proven_;
    std::set<const Algorithm*> too_large_;
    CheckTarget check_;
    u64 uncounted_solutions_ = 0;
    bool has_uncounted_find_ = false;
    u64 wrong_results_in_a_row_ = 0;
    double missed_finds_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable_any resumed_;
    std::atomic<bool> paused_ = false;
    std::atomic<bool> is_tuning_ = true;
    std::atomic<u64> batch_size_ = 0;
    WorkerState state_ = WorkerState::starting;
    Tally tally_;
    RateMeter meter_;
};

}  // namespace lodeminer::mining
