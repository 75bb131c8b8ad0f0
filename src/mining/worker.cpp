#include "mining/worker.hpp"

#include <algorithm>

#include "mining/self_test.hpp"

namespace lodeminer::mining {

Worker::Worker(DeviceSlot slot, WorkBoard& board, ShareSink& shares, const Log& log, Seconds rate_window)
    : slot_(std::move(slot)), board_(board), shares_(shares), log_(log), meter_(rate_window) {}

void Worker::run(const std::stop_token& stop, std::span<const Algorithm* const> algorithms) {
    algorithms_ = algorithms;
    board_.enlist();
    Scanner scanner{slot_.open(), slot_.batch_size};
    if (slot_.prefers_efficiency && !scanner.device().joules())
        log_.warning("{}: NVML cannot read its energy, so it is tuned for speed", slot_.label);
    for (const Algorithm* algorithm : algorithms) fits(*algorithm, [&] { prove(scanner, *algorithm); });
    while (!stop.stop_requested()) {
        if (next_ && (paused_ || next_->work.is_stale())) {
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

bool Worker::fits(const Algorithm& algorithm, const std::function<void()>& use) {
    try {
        use();
        too_large_.erase(&algorithm);
        return true;
    } catch (const OutOfDeviceMemory& error) {
        const std::string cause = fmt::format("{} does not fit its memory: {}", algorithm.name, error.what());
        const bool is_news = too_large_.insert(&algorithm).second;
        if (std::ranges::all_of(algorithms_, [&](const Algorithm* one) { return too_large_.contains(one); }))
            throw DeviceError(cause);
        if (is_news) log_.warning("{}: {}", slot_.label, cause);
        board_.decline(std::string{algorithm.name});
        return false;
    }
}

void Worker::mine(Scanner& scanner, Task task, const std::stop_token& stop) {
    const Algorithm& algorithm = *find_algorithm(task.work.job->algorithm());
    const bool has_mined = fits(algorithm, [&] {
        prove(scanner, algorithm);
        enter(WorkerState::mining);
        while (scan(scanner, algorithm, task, stop)) continue;
    });
    board_.give_back(task.work);
    if (has_mined) return;
    enter(WorkerState::waiting_for_work);
    board_.wait_until_stale(task.work, stop);
}

bool Worker::scan(Scanner& scanner, const Algorithm& algorithm, Task& task, const std::stop_token& stop) {
    Work& work = task.work;
    const Target& target = task.puzzle.target;
    ScanRequest request{.puzzle = task.puzzle, .nonces = work.nonces, .stop = work.stale};
    const Target& aim = request.puzzle.target = easier(target, check_.target());
    const double hashes_per_solution = target.hashes_per_solution();
    const double hashes_per_find = aim.hashes_per_solution();
    const auto is_wanted = [&] { return !stop.stop_requested() && !paused_ && !work.is_stale(); };

    request.on_solution = [&](const Solution& found) {
        if (target.met_by(found.digest)) {
            shares_.post({work.job, work.puzzle_index, found, slot_.label});
            ++uncounted_solutions_;
        }
        count_right_result();
    };
    request.on_wrong_result = [&](u32 nonce) { count_wrong_result(nonce); };
    request.on_tuned = [&](const std::string& report) {
        log_.debug("{}: {} {}", slot_.label, algorithm.name, report);
    };
    request.on_progress = [&](u64 hashes) {
        is_tuning_ = scanner.is_tuning();
        batch_size_ = scanner.batch_size();
        count_progress(hashes, static_cast<double>(hashes) / hashes_per_solution,
                       static_cast<double>(hashes) / hashes_per_find);
        if (!is_wanted()) return false;
        if (!next_) next_ = take_task();
        return aim == easier(target, check_.target());
    };
    work.nonces.take(algorithm.scanhash(scanner, request).hashes);
    return !work.nonces.empty() && is_wanted();
}

void Worker::count_right_result() {
    has_uncounted_find_ = true;
    wrong_results_in_a_row_ = 0;
    const std::scoped_lock lock{mutex_};
    ++tally_.right_results;
}

void Worker::count_wrong_result(u32 nonce) {
    log_.warning("{}: result for {:08x} does not validate on CPU!", slot_.label, nonce);
    const std::scoped_lock lock{mutex_};
    ++tally_.wrong_results;
    if (++wrong_results_in_a_row_ == max_wrong_results_in_a_row) {
        throw DeviceError(fmt::format("{} results in a row failed the CPU check", wrong_results_in_a_row_));
    }
}

void Worker::count_progress(u64 hashes, double expected_solutions, double expected_finds) {
    missed_finds_ = std::exchange(has_uncounted_find_, false) ? 0 : missed_finds_ + expected_finds;
    if (missed_finds_ > max_missed_finds) {
        throw DeviceError(fmt::format("no results where {:.0f} were expected", missed_finds_));
    }
    const std::scoped_lock lock{mutex_};
    tally_.time = Clock::now();
    tally_.hashes += hashes;
    tally_.solutions += std::exchange(uncounted_solutions_, 0);
    tally_.expected_solutions += expected_solutions;
    meter_.record(tally_.time, hashes);
    check_.record(tally_.time, hashes);
    tally_.hash_rate = meter_.rate();
}

void Worker::enter(WorkerState state) {
    const std::scoped_lock lock{mutex_};
    if (state_ == WorkerState::failed) return;
    if (state == WorkerState::mining && state_ != state) {
        meter_.resume(Clock::now());
        check_.resume(Clock::now());
    }
    state_ = state;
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
            .state = state_,
            .hash_rate = state_ == WorkerState::mining ? tally_.hash_rate : 0,
            .hashes = tally_.hashes,
            .solutions = tally_.solutions,
            .wrong_results = tally_.wrong_results,
            .batch_size = batch_size_,
            .right_results = tally_.right_results};
}

Tally Worker::tally() const {
    const std::scoped_lock lock{mutex_};
    return tally_;
}

}  // namespace lodeminer::mining
