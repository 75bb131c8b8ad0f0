#pragma once

#include <string>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// What does not change about a card.
struct GpuInfo {
    int index = 0;  // CUDA's
    std::string name;
    std::string uuid;         // as nvidia-smi prints it, "GPU-..."
    std::string pci_address;  // "0000:3b:00.0"
    int pci_bus = 0;
    int compute_major = 0;
    int compute_minor = 0;
    int multiprocessors = 0;
    int clock_mhz = 0;  // nominal
    int memory_clock_mhz = 0;
    u64 memory_bytes = 0;
    std::string why_unsupported;  // empty if this build has kernels that run on it

    // If not, only the index is known, and the name says why.
    bool identified() const { return !uuid.empty(); }
    bool supported() const { return why_unsupported.empty(); }
};

}  // namespace lodeminer
