#include "mining/benchmark.hpp"

#include <algorithm>
#include <cmath>

#include "mining/discarded_shares.hpp"
#include "support/sleep.hpp"

namespace lodeminer::mining {
namespace {

constexpr Seconds warm_up_time{0.15};
constexpr Seconds progress_interval{0.1};

// With this many expected, a device that loses half of its solutions is caught 999 times in 1,000.
constexpr double fewest_solutions = 240;
// Each solution costs the host one hash with sph.
constexpr double solutions_per_second = 100;
constexpr double fewest_hashes_per_solution = 16;

// The sample's header at every value of its time field.
class SampleJob : public Job {
public:
    SampleJob(const Sample& sample, const Target& target)
        : algorithm_(sample.algorithm->name), puzzle_(sample.puzzle) {
        puzzle_.target = target;
    }

    const std::string& algorithm() const override { return algorithm_; }
    Digest search_space() const override { return {}; }
    u64 puzzle_count() const override { return u64{1} << 32; }
    Puzzle puzzle(u64 index) const override {
        return {puzzle_.header.with_time(static_cast<u32>(index)), puzzle_.target, puzzle_.transactions};
    }

private:
    std::string algorithm_;
    Puzzle puzzle_;
};

class Benchmark {
public:
    Benchmark(const std::vector<DeviceSlot>& slots, const BenchmarkRequest& request, const Log& log)
        : request_(request),
          board_(slots.size()),
          crew_(slots, {.batch_timeout = request.batch_timeout}, board_, shares_, log,
                [this](const Fault& fault) { note(fault); }) {}

    // Throws DeviceError.
    std::vector<Measurement> run() {
        post(Target::one_in(NonceRange::nonce_count));
        for (std::size_t i = 0; i < crew_.size(); ++i) crew_.start(i);
        measure(warm_up_time);
        for (std::size_t i = 0; i < crew_.size(); ++i) {
            while (crew_[i].is_tuning()) pause(progress_interval);
        }
        post(target_for(measure(warm_up_time)));
        measure(Seconds{0});

        const std::vector<Tally> start = tallies();
        std::vector<Measurement> devices;
        do {
            pause(progress_interval);
            devices = since(start);
            request_.on_progress(crew_.hash_rate());
        } while (!std::ranges::all_of(devices, [&](const Measurement& device) { return is_enough(device); }));
        check(devices);
        return devices;
    }

private:
    void post(const Target& target) { board_.replace(std::make_shared<SampleJob>(request_.sample, target)); }

    bool is_enough(const Measurement& device) const {
        return device.duration + progress_interval / 2 >= request_.duration &&
               device.expected_solutions >= fewest_solutions;
    }

    Target target_for(const std::vector<Measurement>& devices) const {
        constexpr double margin = 1.25;
        const double slowest = std::ranges::min(devices, {}, &Measurement::hash_rate).hash_rate();
        const double pace =
            std::max(solutions_per_second, margin * fewest_solutions / request_.duration.count());
        return Target::one_in(std::max(slowest / pace, fewest_hashes_per_solution));
    }

    // Waits until every device has finished a batch, and then measures each for at least `duration`.
    std::vector<Measurement> measure(Seconds duration) {
        const auto wait_from = [&](const std::vector<Tally>& start, Seconds least) {
            const auto done = [&](const Measurement& one) { return one.hashes > 0 && one.duration >= least; };
            while (!std::ranges::all_of(since(start), done)) pause(warm_up_time / 8);
            return since(start);
        };
        wait_from(tallies(), Seconds{0});
        return wait_from(tallies(), duration);
    }

    std::vector<Tally> tallies() const {
        std::vector<Tally> tallies(crew_.size());
        for (std::size_t i = 0; i < crew_.size(); ++i) tallies[i] = crew_[i].tally();
        return tallies;
    }

    std::vector<Measurement> since(const std::vector<Tally>& start) const {
        std::vector<Measurement> devices;
        for (std::size_t i = 0; i < crew_.size(); ++i) {
            const Tally now = crew_[i].tally();
            devices.push_back({now.hashes - start[i].hashes, now.time - start[i].time,
                               now.solutions - start[i].solutions,
                               now.expected_solutions - start[i].expected_solutions});
        }
        return devices;
    }

    void check(const std::vector<Measurement>& devices) const {
        for (std::size_t i = 0; i < devices.size(); ++i) {
            const std::string& label = crew_[i].slot().label;
            if (const u64 wrong = crew_[i].tally().wrong_results; wrong > 0) {
                throw DeviceError(fmt::format("{}: {} of its results failed the CPU check", label, wrong));
            }
            if (!is_plausible(devices[i].solutions, devices[i].expected_solutions)) {
                throw DeviceError(fmt::format("{}: {} solutions where {:.0f} were expected", label,
                                              devices[i].solutions, devices[i].expected_solutions));
            }
        }
    }

    void pause(Seconds duration) {
        if (sleep_unless_stopped(duration, failed_.get_token())) return;
        const std::scoped_lock lock{mutex_};
        throw DeviceError(failure_);
    }

    void note(const Fault& fault) {
        if (fault.hung) request_.on_hang();
        const std::scoped_lock lock{mutex_};
        if (failed_.request_stop()) failure_ = crew_[fault.worker].slot().label + ": " + fault.cause;
    }

    const BenchmarkRequest& request_;
    std::mutex mutex_;
    std::stop_source failed_;
    std::string failure_;
    WorkBoard board_;
    DiscardedShares shares_;
    Crew crew_;
};

}  // namespace

double BenchmarkResult::hash_rate() const {
    double rate = 0;
    for (const Measurement& device : devices) rate += device.hash_rate();
    return rate;
}

BenchmarkResult run_benchmark(const std::vector<DeviceSlot>& slots, const BenchmarkRequest& request,
                              const Log& log) {
    try {
        return {.devices = Benchmark{slots, request, log}.run()};
    } catch (const DeviceError& error) {
        return {.failure = error.what()};
    }
}

// Chernoff's bound: a count at least this far from the mean has a probability of at most e^-deviance.
bool is_plausible(u64 solutions, double expected_solutions) {
    const auto found = static_cast<double>(solutions);
    const double surprise = solutions > 0 ? found * std::log(found / expected_solutions) : 0;
    return surprise - found + expected_solutions < std::log(1e8);
}

}  // namespace lodeminer::mining
