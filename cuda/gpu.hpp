#pragma once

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

struct GpuOptions {
    // Use no more shared memory per block than this, as a smaller card would.
    std::optional<u32> shared_bytes;
    // Use the kernels meant for cards with few double-precision lanes.
    bool slow_doubles = false;
    // One of CUDA's cudaDeviceSchedule flags, for how to wait for a batch. Without it the thread sleeps.
    std::optional<unsigned> schedule;
};

// Binds the calling thread to the card, which is then that thread's to use.
std::unique_ptr<Device> open_gpu(int index, const GpuOptions& options = {});

// "13.0"
std::string runtime_version();

}  // namespace lodeminer::cuda
