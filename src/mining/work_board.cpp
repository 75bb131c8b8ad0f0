#include "mining/work_board.hpp"

#include <algorithm>
#include <utility>

namespace lodeminer::mining {

bool WorkBoard::LiveJob::exhausted() const {
    return progress->pieces.empty() && progress->next_puzzle >= job->puzzle_count();
}

WorkBoard::WorkBoard(std::size_t workers, std::function<void()> on_shortage)
    : workers_(workers), wanted_reserve_(2 * workers), on_shortage_(std::move(on_shortage)) {}

void WorkBoard::replace(std::shared_ptr<const Job> job) { post(std::move(job), true); }
void WorkBoard::enqueue(std::shared_ptr<const Job> job) { post(std::move(job), false); }

void WorkBoard::withdraw() {
    const std::scoped_lock lock{mutex_};
    live_.clear();
    std::exchange(stale_, {}).request_stop();
    work_arrived_.notify_all();
}

bool WorkBoard::can_mine(const std::string& algorithm) const {
    const std::scoped_lock lock{mutex_};
    const auto now = std::chrono::steady_clock::now();
    const std::size_t unable = std::ranges::count_if(declined_until_, [&](const auto& entry) {
        return entry.first.first == algorithm && now < entry.second;
    });
    return unable == 0 || unable < enlisted_;
}

void WorkBoard::enlist() {
    const std::scoped_lock lock{mutex_};
    ++enlisted_;
}

void WorkBoard::decline(const std::string& algorithm) {
    const std::scoped_lock lock{mutex_};
    declined_until_[{algorithm, std::this_thread::get_id()}] =
        std::chrono::steady_clock::now() + declined_for;
}

void WorkBoard::wait_until_stale(const Work& work, const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    work_arrived_.wait_for(lock, stop, declined_for, [&] { return work.is_stale(); });
}

u64 WorkBoard::puzzles_wanted() const {
    const std::scoped_lock lock{mutex_};
    return shortage();
}

std::optional<Work> WorkBoard::try_take() {
    std::unique_lock lock{mutex_};
    const auto live = std::ranges::find_if_not(live_, &LiveJob::exhausted);
    if (live == live_.end()) return std::nullopt;

    const u64 fair_share = std::max<u64>(nonces_in_reserve() / workers_ / smallest_slice, 1) * smallest_slice;
    std::deque<Piece>& pieces = live->progress->pieces;
    if (pieces.empty()) pieces.push_back({live->progress->next_puzzle++, NonceRange::all()});
    Work work{live->job, pieces.front().puzzle_index, pieces.front().nonces.take(fair_share),
              stale_.get_token()};
    if (pieces.front().nonces.empty()) pieces.pop_front();
    live_.erase(live_.begin(), live);

    const bool running_short = shortage() > 0;
    lock.unlock();
    if (running_short) on_shortage_();
    return work;
}

void WorkBoard::wait_for_work(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    work_arrived_.wait(lock, stop, [&] { return !std::ranges::all_of(live_, &LiveJob::exhausted); });
}

void WorkBoard::give_back(const Work& untried) {
    if (untried.nonces.empty()) return;
    const Digest search_space = untried.job->search_space();
    const std::scoped_lock lock{mutex_};
    const auto known = std::ranges::find(history_, search_space, &Progress::search_space);
    if (known == history_.end()) return;
    (*known)->pieces.push_back({untried.puzzle_index, untried.nonces});
    const bool queued = std::ranges::find(live_, *known, &LiveJob::progress) != live_.end();
    if (!queued && !untried.is_stale()) live_.push_front({untried.job, *known});
    work_arrived_.notify_all();
}

void WorkBoard::post(std::shared_ptr<const Job> job, bool replaces_others) {
    const Digest search_space = job->search_space();
    const std::scoped_lock lock{mutex_};
    if (replaces_others) {
        live_.clear();
        std::exchange(stale_, {}).request_stop();
    }
    std::shared_ptr<Progress> progress = recall(search_space);
    std::erase_if(live_, [&](const LiveJob& live) { return live.progress == progress; });
    live_.push_back({std::move(job), std::move(progress)});
    work_arrived_.notify_all();
}

std::shared_ptr<WorkBoard::Progress> WorkBoard::recall(const Digest& search_space) {
    const auto known = std::ranges::find(history_, search_space, &Progress::search_space);
    if (known != history_.end()) {
        std::rotate(history_.begin(), known, known + 1);
    } else {
        history_.push_front(std::make_shared<Progress>(Progress{search_space}));
        if (history_.size() > remembered_spaces) history_.pop_back();
    }
    return history_.front();
}

// Counts no further than it takes to tell that the reserve is full, so the sum cannot overflow.
u64 WorkBoard::nonces_in_reserve() const {
    u64 nonces = 0;
    for (const auto& [job, progress] : live_) {
        const u64 untouched = job->puzzle_count() - std::min(progress->next_puzzle, job->puzzle_count());
        nonces += std::min(untouched, wanted_reserve_) * NonceRange::nonce_count;
        for (const Piece& piece : progress->pieces) nonces += piece.nonces.size();
        if (nonces >= wanted_reserve_ * NonceRange::nonce_count) break;
    }
    return nonces;
}

u64 WorkBoard::shortage() const {
    return wanted_reserve_ - std::min(nonces_in_reserve() / NonceRange::nonce_count, wanted_reserve_);
}

}  // namespace lodeminer::mining
