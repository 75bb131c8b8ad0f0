#pragma once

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

// The cards, or with --cpu the threads. Without a card it throws a Failure that names the cause and --cpu.
std::vector<mining::DeviceSlot> choose_devices(const DeviceSettings& settings, const GpuDriver& driver);

// The same for a command that has no crew to watch them: a card that hangs ends the program.
std::vector<mining::DeviceSlot> choose_watched_devices(const DeviceSettings& settings,
                                                       const GpuDriver& driver);

}  // namespace lodeminer::app
