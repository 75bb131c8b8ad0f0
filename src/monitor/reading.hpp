#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace lodeminer::monitor {

struct CardIdentity {
    unsigned nvml_index = 0;
    unsigned vendor_id = 0;
    unsigned device_id = 0;
    std::string serial;
    std::string bios;
    std::string driver;
};

// One card at one moment. What could not be read is empty.
struct CardReading {
    std::chrono::steady_clock::time_point taken;
    std::optional<CardIdentity> identity;
    std::optional<double> celsius;
    std::optional<double> fan_percent;
    std::optional<double> watts;
    std::optional<double> limit_watts;
    std::optional<double> joules;  // since the driver was loaded
    std::optional<double> core_mhz;
    std::optional<double> memory_mhz;
    std::optional<unsigned> performance_state;
    // What holds its clocks down, such as "power_limit". Empty if nothing does.
    std::optional<std::vector<std::string_view>> throttled_by;
};

// The mean power between two readings of a card, from its energy counter. Where that is missing or has not
// moved, the later reading's power.
std::optional<double> mean_watts(const CardReading& earlier, const CardReading& later);

std::optional<double> hashes_per_joule(double hash_rate, std::optional<double> watts);

}  // namespace lodeminer::monitor
