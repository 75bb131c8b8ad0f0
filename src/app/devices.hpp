#pragma once

#include "app/exit_code.hpp"
#include "app/logging.hpp"
#include "app/options/settings.hpp"
#include "cuda/gpu.hpp"
#include "mining/device_slot.hpp"

namespace lodeminer::app {

// CUDA, real or pretend, as main() hands it over.
struct GpuDriver {
    std::function<std::vector<GpuInfo>()> list;
    std::function<std::unique_ptr<Device>(int index, const cuda::GpuOptions&)> open;
    std::function<std::string()> runtime_version;
};

struct NoUsableGpu : Failure {
    explicit NoUsableGpu(const std::string& why)
        : Failure(ExitCode::usage, "no GPU: " + why + ". To try things out without one, add --cpu"),
          cause(why) {}

    std::string cause;
};

// The card of each mining thread, as -d and -t choose them. Throws Failure for a card that is not there.
std::vector<GpuInfo> select_gpus(const std::vector<GpuInfo>& present, const DeviceSettings& settings);

std::vector<mining::DeviceSlot> gpu_slots(const std::vector<GpuInfo>& cards, const DeviceSettings& settings,
                                          const GpuDriver& driver);
// After a restart. CUDA renumbers the cards when one falls off the bus, so they are found by their UUIDs and
// keep the numbers that the user knows. One that is gone fails when it is opened, like any other bad card.
std::vector<mining::DeviceSlot> gpu_slots_again(const std::vector<GpuInfo>& known,
                                                const std::vector<GpuInfo>& present,
                                                const DeviceSettings& settings, const GpuDriver& driver);
std::vector<mining::DeviceSlot> cpu_slots(const DeviceSettings& settings);

// The line that tells why this build leaves a card out.
std::string skip_notice(const GpuInfo& card);

// The cards that this build runs on, or with --cpu the threads. `warn` gets a line for each other card.
// Throws NoUsableGpu if none is left.
std::vector<mining::DeviceSlot> choose_devices(const DeviceSettings& settings, const GpuDriver& driver,
                                               const std::function<void(std::string_view)>& warn = tell_user);

// The same for a command that has no crew to watch them: a card that hangs ends the program.
std::vector<mining::DeviceSlot> choose_watched_devices(const DeviceSettings& settings,
                                                       const GpuDriver& driver);

}  // namespace lodeminer::app
