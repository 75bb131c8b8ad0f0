#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "lodeminer/device.hpp"
#include "lodeminer/gpu_info.hpp"

// What the rest of the program sees of CUDA.
namespace lodeminer::cuda {

// The message names the cause: no driver, a driver that is too old, or no device.
class NoGpuError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

// Never empty: throws NoGpuError instead.
std::vector<GpuInfo> list_gpus();

using EnergyCounter = std::function<std::optional<double>()>;

struct GpuOptions {
    // Use no more shared memory than this. With 99 KB or less, imitate a GeForce in all that can be imitated.
    std::optional<u32> shared_bytes;
    // One of CUDA's cudaDeviceSchedule flags, for how to wait for a batch. Without it the thread sleeps.
    std::optional<unsigned> schedule;
    // With it, the card is tuned for efficiency.
    EnergyCounter joules = {};
};

// Binds the calling thread to the card, which is then that thread's to use.
std::unique_ptr<Device> open_gpu(int index, const GpuOptions& options = {});

// "13.0"
std::string runtime_version();

}  // namespace lodeminer::cuda
