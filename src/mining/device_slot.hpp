#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lodeminer/device.hpp"
#include "lodeminer/gpu_info.hpp"

namespace lodeminer::mining {

// A device that the user has chosen, not yet opened.
struct DeviceSlot {
    std::string label;           // "GPU #0", "CPU #3"
    std::optional<GpuInfo> gpu;  // none for a CPU thread
    // Called by the thread that will use the device.
    std::function<std::unique_ptr<Device>()> open;
    std::optional<u64> batch_size = std::nullopt;  // sized by time unless given
    bool prefers_efficiency = false;

    std::string model() const { return gpu ? gpu->name : "sph"; }

    // Enough to find the card in a rig.
    std::string identity() const {
        return gpu ? label + " (" + gpu->name + ", " + gpu->pci_address + ", " + gpu->uuid + ")" : label;
    }
};

}  // namespace lodeminer::mining
