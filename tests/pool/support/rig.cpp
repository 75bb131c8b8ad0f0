#include "tests/pool/support/rig.hpp"

#include "algos/common/algorithm.hpp"

namespace lodeminer::test {

pool::PoolSettings pool_at(const std::string& url, std::string_view algorithm) {
    pool::PoolSettings pool;
    pool.url = pool::parse_url(url).url;
    pool.user = test_user;
    pool.password = test_password;
    pool.algorithm = find_algorithm(algorithm)->name;
    pool.conventions = find_algorithm(algorithm)->conventions;
    return pool;
}

void wait_until(const std::function<bool()>& condition, std::string_view what) {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error(fmt::format("no {}", what));
        std::this_thread::sleep_for(200us);
    }
}

Share share_of(const JobPointer& job, u32 nonce, u64 puzzle_index) {
    return {job,
            puzzle_index,
            {job->puzzle(puzzle_index).header.with_nonce(nonce), Target::from_difficulty(2).limit}};
}

Share share_worth(double difficulty, const JobPointer& job, u32 nonce) {
    Share share = share_of(job, nonce);
    share.solution.digest = Target::from_difficulty(difficulty).limit;
    return share;
}

const pool::JobFacts& facts_of(const JobPointer& job) {
    return static_cast<const pool::PoolJob&>(*job).facts();
}

Rig::Rig(std::vector<pool::PoolSettings> pools, pool::Settings settings)
    : client_(
          std::move(settings), std::move(pools), *this, shares_, Log{[this](LogLevel, std::string_view line) {
              const std::scoped_lock lock{mutex_};
              log_.append(line) += '\n';
          }},
          [] { return 2226.27e3; }, [this] { return read_clock(); }),
      thread_([this](const std::stop_token& stop) {
          outcome_ = client_.run(stop);
          ended_ = true;
      }) {
    settle();
}

pool::Outcome Rig::outcome() {
    wait_until([&] { return ended_.load(); }, "end of the run");
    return outcome_;
}

pool::Outcome Rig::stop() {
    thread_.request_stop();
    return outcome();
}

pool::Time Rig::read_clock() {
    const std::scoped_lock lock{mutex_};
    ++passes_;
    return now_;
}

void Rig::settle() {
    const u64 enough = passes_ + 2;
    wait_until(
        [&] {
            shares_.want_work();
            return passes_ >= enough || ended_;
        },
        "pass of the main loop");
}

void Rig::pass_time(pool::Duration time) {
    settle();
    {
        const std::scoped_lock lock{mutex_};
        now_ += time;
    }
    settle();
}

void Rig::receive(Handed handed) {
    const std::scoped_lock lock{mutex_};
    wanted_ -= std::min(wanted_, handed.job->puzzle_count());
    handed_.push_back(std::move(handed));
    has_work_ = true;
}

Rig::Handed Rig::next_handed() {
    try {
        wait_until([&] { return jobs_waiting() > 0; }, "job");
    } catch (const std::runtime_error&) {
        throw std::runtime_error("no job; the log is:\n" + log());
    }
    // The rest of the pass that brought the job, and so its log lines.
    settle();
    const std::scoped_lock lock{mutex_};
    Handed handed = std::move(handed_.front());
    handed_.pop_front();
    return handed;
}

std::size_t Rig::jobs_waiting() const {
    const std::scoped_lock lock{mutex_};
    return handed_.size();
}

void Rig::want_puzzles(u64 count) {
    const std::scoped_lock lock{mutex_};
    wanted_ = count;
    shares_.want_work();
}

u64 Rig::puzzles_wanted() const {
    const std::scoped_lock lock{mutex_};
    return wanted_;
}

PoolStatus Rig::status(std::size_t pool) {
    settle();
    return client_.status().pools.at(pool);
}

std::string Rig::log() const {
    const std::scoped_lock lock{mutex_};
    return log_;
}

std::size_t Rig::count_in_log(std::string_view text) const {
    const std::scoped_lock lock{mutex_};
    std::size_t count = 0;
    for (std::size_t at = log_.find(text); at != std::string::npos; at = log_.find(text, at + 1)) ++count;
    return count;
}

void Rig::wait_for_log(std::string_view text, std::size_t count) const {
    try {
        wait_until([&] { return count_in_log(text) >= count; }, text);
    } catch (const std::runtime_error&) {
        throw std::runtime_error(fmt::format("no \"{}\" in the log:\n{}", text, log()));
    }
}

}  // namespace lodeminer::test
