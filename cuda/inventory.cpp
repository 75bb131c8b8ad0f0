#include <array>
#include <bit>
#include <cstdio>

#include "cuda/gpu.hpp"
#include "cuda/runtime.hpp"
#include "lodeminer/hex.hpp"

namespace lodeminer::cuda {
namespace {

std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string why_no_gpu(cudaError_t status) {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
    if (driver == 0) return "no NVIDIA driver is installed";
    if (status == cudaErrorInsufficientDriver) {
        return "the NVIDIA driver is too old: it offers CUDA " + version_text(driver) +
               ", and this build needs " + runtime_version();
    }
    if (status == cudaErrorNoDevice || status == cudaSuccess) return "the NVIDIA driver finds no CUDA device";
    return std::string{"the NVIDIA driver does not start: "} + cudaGetErrorString(status);
}

std::string uuid_text(const cudaUUID_t& uuid) {
    std::string text = to_hex(std::bit_cast<std::array<u8, 16>>(uuid));
    for (const std::size_t dash : {20, 16, 12, 8}) text.insert(dash, "-");
    return "GPU-" + text;
}

std::string pci_address(const cudaDeviceProp& card) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.0", card.pciDomainID, card.pciBusID,
                  card.pciDeviceID);
    return text.data();
}

GpuInfo describe(int index) {
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index), "cudaGetDeviceProperties");
    return {.index = index,
            .name = card.name,
            .uuid = uuid_text(card.uuid),
            .pci_address = pci_address(card),
            .pci_bus = card.pciBusID,
            .compute_major = card.major,
            .compute_minor = card.minor,
            .multiprocessors = card.multiProcessorCount,
            .clock_mhz = attribute_of(index, cudaDevAttrClockRate) / 1000,
            .memory_clock_mhz = attribute_of(index, cudaDevAttrMemoryClockRate) / 1000,
            .memory_bytes = card.totalGlobalMem};
}

// One card that does not answer must not stop the others.
GpuInfo describe_if_possible(int index) {
    try {
        return describe(index);
    } catch (const DeviceError& error) {
        return {.index = index, .name = std::string{"unidentified card: "} + error.what()};
    }
}

}  // namespace

std::vector<GpuInfo> list_gpus() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || count == 0) throw NoGpuError(why_no_gpu(status));
    std::vector<GpuInfo> gpus;
    gpus.reserve(count);
    for (int index = 0; index < count; ++index) gpus.push_back(describe_if_possible(index));
    return gpus;
}

std::string runtime_version() { return version_text(CUDART_VERSION); }

}  // namespace lodeminer::cuda
