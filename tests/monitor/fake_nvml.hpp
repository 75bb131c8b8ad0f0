#pragma once

#include <atomic>

namespace lodeminer::test {

// Steers the stand-in for libnvidia-ml. It has a card with every sensor at 0000:01:00.0, and two that read
// little but their temperature at 0000:3b:00.0 and 0000:03:00.0. It refuses to change a card, unless the
// variable FAKE_NVML_CHANGES names a file in which to list the changes.
struct FakeNvml {
    std::atomic<int> init_status = 0;
    std::atomic<unsigned> celsius = 61;  // of the first card; 0 makes the sensor fail
    std::atomic<bool> stuck = false;     // starting up and reading a temperature wait for this to clear
    std::atomic<int> users = 0;          // started and not yet shut down
    std::atomic<int> waiting = 0;        // calls that are stuck
};

FakeNvml& fake_nvml();

constexpr const char* fake_nvml_library = "libnvidia-ml.so.1";

}  // namespace lodeminer::test
