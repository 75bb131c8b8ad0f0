#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "pool/client.hpp"
#include "pool/pool_job.hpp"

namespace lodeminer::test {

using namespace std::chrono_literals;
using JobPointer = std::shared_ptr<const Job>;

constexpr std::string_view test_user = "wallet.rig";
constexpr std::string_view test_password = "open/\"sesame\"";

pool::PoolSettings pool_at(const std::string& url, std::string_view algorithm = "skein");

// Throws if the condition has not come true in a minute.
void wait_until(const std::function<bool()>& condition, std::string_view what);

// A share as a worker would post it, but with a made-up digest, of difficulty 2.
Share share_of(const JobPointer& job, u32 nonce = 1, u64 puzzle_index = 0);
// The same with a digest of another difficulty.
Share share_worth(double difficulty, const JobPointer& job, u32 nonce = 1);

const pool::JobFacts& facts_of(const JobPointer& job);

// The real client on a thread of its own. The test plays its devices, and its clock stands still unless
// moved.
class Rig final : private JobSink {
public:
    struct Handed {
        JobPointer job;
        bool replaces;
    };

    explicit Rig(std::vector<pool::PoolSettings> pools, pool::Settings settings = {});

    pool::Client& client() { return client_; }
    void post(Share share) { shares_.post(std::move(share)); }
    pool::Outcome outcome();
    pool::Outcome stop();

    // Returns once the main loop has made a whole pass that began after the call.
    void settle();
    void pass_time(pool::Duration time);

    // Waits for the next job that the devices get.
    Handed next_handed();
    JobPointer next_job() { return next_handed().job; }
    std::size_t jobs_waiting() const;
    bool has_work() const { return has_work_; }
    // Each job that follows lowers this by its puzzles.
    void want_puzzles(u64 count);

    PoolStatus status(std::size_t pool = 0);
    std::string log() const;
    std::size_t count_in_log(std::string_view text) const;
    void wait_for_log(std::string_view text, std::size_t count = 1) const;

private:
    void replace(JobPointer job) override { receive({std::move(job), true}); }
    void enqueue(JobPointer job) override { receive({std::move(job), false}); }
    void withdraw() override { has_work_ = false; }
    u64 puzzles_wanted() const override;
    void receive(Handed handed);
    pool::Time read_clock();

    mutable std::mutex mutex_;
    std::string log_;
    std::deque<Handed> handed_;
    u64 wanted_ = 0;
    pool::Time now_ = std::chrono::steady_clock::now();
    std::atomic<u64> passes_ = 0;
    std::atomic<bool> has_work_ = false;
    std::atomic<bool> ended_ = false;
    pool::Outcome outcome_ = pool::Outcome::stopped;
    pool::ShareQueue shares_;
    pool::Client client_;
    std::jthread thread_;
};

}  // namespace lodeminer::test
