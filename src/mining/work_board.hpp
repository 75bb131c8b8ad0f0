#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "lodeminer/job.hpp"
#include "lodeminer/nonce_range.hpp"

namespace lodeminer::mining {

// Nonces of one puzzle that no other worker has been given.
struct Work {
    std::shared_ptr<const Job> job;
    u64 puzzle_index = 0;
    NonceRange nonces;
    std::stop_token stale = {};  // its job has been replaced or withdrawn

    bool is_stale() const { return stale.stop_requested(); }
};

// Hands out the live jobs so that no nonce is tried twice. A worker gets a whole puzzle while there is one
// for everybody, and otherwise its fair share of what is left. Safe to call from any thread.
class WorkBoard : public JobSink {
public:
    // A job that comes back after more than this many others starts from its beginning.
    static constexpr std::size_t remembered_spaces = 1024;
    // A shorter scan would be mostly overhead on a fast card.
    static constexpr u64 smallest_slice = u64{1} << 22;

    // `on_shortage` is called, with no lock held, when a hand-out leaves puzzles_wanted() above zero.
    explicit WorkBoard(std::size_t workers, std::function<void()> on_shortage = [] {});

    void replace(std::shared_ptr<const Job> job) override;
    void enqueue(std::shared_ptr<const Job> job) override;
    void withdraw() override;
    u64 puzzles_wanted() const override;
    bool can_mine(const std::string& algorithm) const override;

    // The calling thread is a worker's.
    void enlist();
    // The calling worker lacks the memory for this algorithm. That is forgotten after a while, as another
    // program may only have borrowed it.
    void decline(const std::string& algorithm);
    // For work that was declined. Also returns when that is forgotten, or on a stop request.
    void wait_until_stale(const Work& work, const std::stop_token& stop);

    std::optional<Work> try_take();
    // Sleeps until try_take() is worth calling, or a stop is requested.
    void wait_for_work(const std::stop_token& stop);
    // Returns nonces that were taken and not tried, in case their job is live or comes back.
    void give_back(const Work& untried);

private:
    static constexpr std::chrono::minutes declined_for{5};

    struct Piece {
        u64 puzzle_index = 0;
        NonceRange nonces;
    };

    // What is still untried of one search space: some pieces, and every puzzle from `next_puzzle` on.
    struct Progress {
        Digest search_space;
        std::deque<Piece> pieces = {};
        u64 next_puzzle = 0;
    };

    struct LiveJob {
        std::shared_ptr<const Job> job;
        std::shared_ptr<Progress> progress;

        bool exhausted() const;
    };

    void post(std::shared_ptr<const Job> job, bool replaces_others);
    std::shared_ptr<Progress> recall(const Digest& search_space);
    u64 nonces_in_reserve() const;
    u64 shortage() const;

    const u64 workers_;
    const u64 wanted_reserve_;  // in puzzles
    const std::function<void()> on_shortage_;

    mutable std::mutex mutex_;
    std::size_t enlisted_ = 0;
    std::map<std::pair<std::string, std::thread::id>, std::chrono::steady_clock::time_point> declined_until_;
    std::condition_variable_any work_arrived_;
    std::stop_source stale_;  // of the work handed out since the last replacement
    std::deque<LiveJob> live_;
    std::deque<std::shared_ptr<Progress>> history_;  // the most recently used first
};

}  // namespace lodeminer::mining
