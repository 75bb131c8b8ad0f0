// Times how long a busy card takes from the posting of a new job to the launch of its first batch.
//
//     switch-benchmark ALGO [ALGO...]
//
// The jobs take the algorithms in turn. Prints the median and the worst delay, in milliseconds.

#include <algorithm>
#include <random>
#include <semaphore>

#include "cuda/gpu.hpp"
#include "mining/crew.hpp"
#include "mining/discarded_shares.hpp"
#include "tests/algos/forwarding_device.hpp"

namespace lodeminer::mining {
namespace {

// Its headers carry its number as their version.
class NumberedJob final : public Job {
public:
    NumberedJob(std::string_view algorithm, u32 number) : algorithm_(algorithm), number_(number) {}

    const std::string& algorithm() const override { return algorithm_; }
    Digest search_space() const override { return Target::one_in(number_).limit; }
    u64 puzzle_count() const override { return u64{1} << 32; }
    Puzzle puzzle(u64 index) const override {
        return {Header{}.with_version(number_).with_time(static_cast<u32>(index)),
                Target::from_difficulty(1)};
    }

private:
    std::string algorithm_;
    u32 number_;
};

struct Stopwatch {
    std::atomic<u32> awaited_job = 0;
    std::binary_semaphore launched{0};
    Clock::time_point launch_time;
};

class TimedGpu final : public test::ForwardingDevice {
public:
    explicit TimedGpu(Stopwatch& stopwatch) : ForwardingDevice(cuda::open_gpu(0)), stopwatch_(stopwatch) {}

    void prepare(const Puzzle& puzzle, unsigned tuning) override {
        ForwardingDevice::prepare(puzzle, tuning);
        job_ = puzzle.header.version();
    }
    void start(NonceRange nonces) override {
        ForwardingDevice::start(nonces);
        if (u32 job = job_; job != 0 && stopwatch_.awaited_job.compare_exchange_strong(job, 0)) {
            stopwatch_.launch_time = Clock::now();
            stopwatch_.launched.release();
        }
    }

private:
    Stopwatch& stopwatch_;
    u32 job_ = 0;
};

void run(const std::vector<const Algorithm*>& turns) {
    constexpr u32 jobs = 21;
    Stopwatch stopwatch;
    WorkBoard board{1};
    DiscardedShares shares;
    const Log log{[](LogLevel level, std::string_view line) {
        if (level >= LogLevel::warning) fmt::print(stderr, "{}\n", line);
    }};
    const DeviceSlot slot{"GPU #0", cuda::list_gpus().front(),
                          [&] { return std::make_unique<TimedGpu>(stopwatch); }};
    Crew crew{{slot}, {.algorithms = turns}, board, shares, log, [](const Fault&) {}};
    crew.start(0);

    std::mt19937 random{1};
    std::vector<double> delays;
    for (u32 job = 100; job <= 100 + jobs; ++job) {
        stopwatch.awaited_job = job;
        const Clock::time_point posted = Clock::now();
        board.replace(std::make_shared<NumberedJob>(turns[job % turns.size()]->name, job));
        if (!stopwatch.launched.try_acquire_for(std::chrono::seconds{60}))
            throw DeviceError("no job was started");
        delays.push_back(1000 * Seconds{stopwatch.launch_time - posted}.count());
        std::this_thread::sleep_for(std::chrono::microseconds{40'000 + random() % 20'000});
    }
    delays.erase(delays.begin());  // the first job waited for the card to be opened
    std::ranges::sort(delays);
    fmt::print("{:.1f} {:.1f}\n", delays[delays.size() / 2], delays.back());
}

}  // namespace
}  // namespace lodeminer::mining

int main(int argc, char** argv) {
    try {
        std::vector<const lodeminer::Algorithm*> turns;
        for (const char* name : std::span{argv + 1, argv + argc})
            turns.push_back(lodeminer::find_algorithm(name));
        if (turns.empty() || std::ranges::count(turns, nullptr) > 0)
            throw std::invalid_argument("name some algorithms");
        lodeminer::mining::run(turns);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "switch-benchmark: %s\n", error.what());
        return 1;
    }
}
