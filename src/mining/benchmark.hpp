#pragma once

#include "mining/crew.hpp"
#include "mining/samples.hpp"

namespace lodeminer::mining {

// What one device did once it was warm.
struct Measurement {
    u64 hashes = 0;
    Seconds duration{};
    u64 solutions = 0;
    double expected_solutions = 0;

    double hash_rate() const { return static_cast<double>(hashes) / duration.count(); }
};

struct BenchmarkResult {
    std::vector<Measurement> devices;    // empty after a failure
    std::optional<std::string> failure;  // names the device and the cause

    double hash_rate() const;
};

struct BenchmarkRequest {
    Sample sample;
    // Runs longer if a very slow device needs that to find enough solutions.
    Seconds duration;
    Seconds batch_timeout{};  // as in CrewSettings
    // Called several times a second during the measurement, with the rate so far.
    std::function<void(double hash_rate)> on_progress = [](double) {};
    // A card has hung. run_benchmark() will not return unless it recovers, so this should end the process.
    std::function<void()> on_hang = [] {};
};

// Mines the sample as if it came from a pool. The result is a failure if any device fails its self-test,
// reports a result that sph refutes, or finds a number of solutions that chance does not explain.
BenchmarkResult run_benchmark(const std::vector<DeviceSlot>& slots, const BenchmarkRequest& request,
                              const Log& log);

// False for a count that a sound device would give less than once in 10^8 runs, on either side.
bool is_plausible(u64 solutions, double expected_solutions);

}  // namespace lodeminer::mining
