#include "mining/worker.hpp"

#include <algorithm>

#include "mining/self_test.hpp"

namespace lodeminer::mining {

Worker::Worker(DeviceSlot slot, WorkBoard& board, ShareSink& shares, const Log& log, Seconds rate_window)
    : slot_(std::move(slot)), board_(board), shares_(shares), log_(log), meter_(rate_window) {}

void Worker::run(const std::stop_token& stop, std::span<const Algorithm* const> algorithms) {
    Scanner scanner{slot_.open(), slot_.batch_size};
    for (const Algorithm* algorithm : algorithms) prove(scanner, *algorithm);
    while (!stop.stop_requested()) {
        if (next_ && (paused_ || board_.is_stale(next_->work))) {
            board_.give_back(std::exchange(next_, std::nullopt)->work);
        }
        if (!next_ && !paused_) next_ = take_task();
        if (next_) {
            mine(scanner, *std::exchange(next_, std::nullopt), stop);
        } else {
            rest(stop);
        }
    }
}

std::optional<Worker::Task> Worker::take_task() {
    std::optional<Work> work = board_.try_take();
    if (!work) return std::nullopt;
    Puzzle puzzle = work->job->puzzle(work->puzzle_index);
    return Task{*std::move(work), std::move(puzzle)};
}

void Worker::rest(const std::stop_token& stop) {
    if (paused_) {
        enter(WorkerState::paused);
        std::unique_lock lock{mutex_};
        resumed_.wait(lock, stop, [&] { return !paused_; });
    } else {
        enter(WorkerState::waiting_for_work);
        board_.wait_for_work(stop);
    }
}

void Worker::prove(Scanner& scanner, const Algorithm& algorithm) {
    if (!slot_.gpu || std::ranges::contains(proven_, &algorithm)) return;
    enter(WorkerState::starting);
    quick_self_test(scanner, algorithm);
    proven_.push_back(&algorithm);
    log_.debug("{}: passed the self-test of {}", slot_.label, algorithm.name);
}

void Worker::mine(Scanner& scanner, Task task, const std::stop_token& stop) {
    Work& work = task.work;
    const Algorithm& algorithm = *find_algorithm(work.job->algorithm());
    prove(scanner, algorithm);
    enter(WorkerState::mining);

    const double hashes_per_solution = task.puzzle.target.hashes_per_solution();
    ScanRequest request{.puzzle = std::move(task.puzzle), .nonces = work.nonces};
    request.on_solution = [&](const Solution& solution) {
        shares_.post({work.job, work.puzzle_index, solution});
        count_solution();
    };
    request.on_wrong_result = [&](u32 nonce) { count_wrong_result(nonce); };
    request.on_batch = [&](u64 hashes) {
        count_batch(hashes, static_cast<double>(hashes) / hashes_per_solution);
        if (stop.stop_requested() || paused_ || board_.is_stale(work)) return false;
        if (!next_) next_ = take_task();
        return true;
    };
    work.nonces.take(algorithm.scanhash(scanner, request).hashes);
    board_.give_back(work);
}

void Worker::count_solution() {
    ++solutions_in_batch_;
    wrong_results_in_a_row_ = 0;
    const std::scoped_lock lock{mutex_};
    ++pulse_.beats;
}

void Worker::count_wrong_result(u32 nonce) {
    log_.warning("{}: result for {:08x} does not validate on CPU!", slot_.label, nonce);
    const std::scoped_lock lock{mutex_};
    ++tally_.wrong_results;
    if (++wrong_results_in_a_row_ == max_wrong_results_in_a_row) {
        throw DeviceError(fmt::format("{} results in a row failed the CPU check", wrong_results_in_a_row_));
    }
}

void Worker::count_batch(u64 hashes, double expected_solutions) {
    missed_solutions_ = solutions_in_batch_ > 0 ? 0 : missed_solutions_ + expected_solutions;
    if (missed_solutions_ > max_missed_solutions) {
        throw DeviceError(fmt::format("no solutions where {:.0f} were expected", missed_solutions_));
    }
    const std::scoped_lock lock{mutex_};
    ++pulse_.beats;
    tally_.time = Clock::now();
    tally_.hashes += hashes;
    tally_.solutions += std::exchange(solutions_in_batch_, 0);
    tally_.expected_solutions += expected_solutions;
    meter_.record(tally_.time, hashes);
    tally_.hash_rate = meter_.rate();
    batch_size_ = hashes;
}

void Worker::enter(WorkerState state) {
    const std::scoped_lock lock{mutex_};
    if (pulse_.state == WorkerState::failed) return;
    if (state == WorkerState::mining && pulse_.state != state) meter_.resume(Clock::now());
    pulse_ = {state, pulse_.beats + 1};
}

void Worker::set_paused(bool paused) {
    const std::scoped_lock lock{mutex_};
    paused_ = paused;
    resumed_.notify_one();
}

void Worker::mark_failed() { enter(WorkerState::failed); }

WorkerStatus Worker::status() const {
    const std::scoped_lock lock{mutex_};
    return {.gpu = slot_.gpu,
            .state = pulse_.state,
            .hash_rate = pulse_.state == WorkerState::mining ? tally_.hash_rate : 0,
            .hashes = tally_.hashes,
            .solutions = tally_.solutions,
            .wrong_results = tally_.wrong_results,
            .batch_size = batch_size_};
}

Tally Worker::tally() const {
    const std::scoped_lock lock{mutex_};
    return tally_;
}

Pulse Worker::pulse() const {
    const std::scoped_lock lock{mutex_};
    return pulse_;
}

}  // namespace lodeminer::mining
