#include <algorithm>
#include <array>
#include <bit>
#include <format>

#include "cuda/gpu.hpp"
#include "cuda/runtime.hpp"
#include "lodeminer/hex.hpp"

namespace lodeminer::cuda {
namespace {

// The architectures that the kernels are built for, as in sm_86. The build defines all three.
constexpr int oldest_architecture = LODEMINER_OLDEST_ARCHITECTURE;
constexpr std::initializer_list<int> machine_code{LODEMINER_MACHINE_CODE};
constexpr std::initializer_list<int> ptx{LODEMINER_PTX};

std::string version_text(int version) { return std::format("{}.{}", version / 1000, version % 1000 / 10); }

int driver_version() {
    int version = 0;
    check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
    return version;
}

// Machine code runs on later cards of the same major version. PTX runs on any later card, but only a driver
// as new as the toolkit can translate it.
std::string why_unsupported(const cudaDeviceProp& card) {
    const int own = card.major * 10 + card.minor;
    if (own < oldest_architecture) {
        return std::format("it is sm_{}, and lodeminer needs sm_{} (GTX 16, RTX 20) or later", own,
                           oldest_architecture);
    }
    if (std::ranges::any_of(machine_code, [&](int code) { return code <= own && code / 10 == card.major; }))
        return "";
    if (std::ranges::none_of(ptx, [&](int code) { return code <= own; }))
        return std::format("this build has no code for sm_{}; build it again on this machine", own);
    if (driver_version() >= CUDART_VERSION) return "";
    return std::format("this build runs on sm_{} only with a driver for CUDA {}", own, runtime_version());
}

std::string why_no_gpu(cudaError_t status) {
    const int driver = driver_version();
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

GpuInfo describe(int index) {
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index), "cudaGetDeviceProperties");
    return {.index = index,
            .name = card.name,
            .uuid = uuid_text(card.uuid),
            .pci_address =
                std::format("{:04x}:{:02x}:{:02x}.0", card.pciDomainID, card.pciBusID, card.pciDeviceID),
            .pci_bus = card.pciBusID,
            .compute_major = card.major,
            .compute_minor = card.minor,
            .multiprocessors = card.multiProcessorCount,
            .clock_mhz = attribute_of(index, cudaDevAttrClockRate) / 1000,
            .memory_clock_mhz = attribute_of(index, cudaDevAttrMemoryClockRate) / 1000,
            .memory_bytes = card.totalGlobalMem,
            .why_unsupported = why_unsupported(card)};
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
