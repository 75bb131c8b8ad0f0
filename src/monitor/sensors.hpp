#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "lodeminer/gpu_info.hpp"
#include "monitor/reading.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

struct SensorSettings {
    std::chrono::milliseconds interval{5000};  // a reading costs the host about 5 ms for each card
    // A reading older than this counts as unknown, so that a stuck driver does not freeze the figures.
    std::chrono::milliseconds max_age{30'000};
    std::string library = "libnvidia-ml.so.1";
};

// Reads the cards through NVML on a thread of its own, because loading it can take seconds and a call to a
// sick card may never return. No member waits for NVML, and all are thread-safe.
class Sensors {
public:
    Sensors(std::vector<GpuInfo> cards, Log log, SensorSettings settings = {});
    ~Sensors();

    // Whether every card has been tried once, or NVML has proved absent.
    bool ready() const;
    // Everything in it is unknown until ready(), and for a card that NVML does not know.
    CardReading latest(const GpuInfo& card) const;

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;
    std::thread thread_;
};

}  // namespace lodeminer::monitor
