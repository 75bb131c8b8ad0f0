#include "cuda/runtime.hpp"

#include <string>

namespace lodeminer::cuda {

void check(cudaError_t status, std::string_view call) {
    if (status == cudaSuccess) return;
    const std::string message = std::string{call} + " failed: " + cudaGetErrorString(status);
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    return Stream{stream};
}

int attribute_of(int gpu, cudaDeviceAttr attribute) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, attribute, gpu), "cudaDeviceGetAttribute");
    return value;
}

Card bind_card(int gpu, unsigned schedule) {
    check(cudaSetDevice(gpu), "cudaSetDevice");
    check(cudaSetDeviceFlags(schedule), "cudaSetDeviceFlags");
    return {.multiprocessors = static_cast<u32>(attribute_of(gpu, cudaDevAttrMultiProcessorCount)),
            .shared_bytes = static_cast<u32>(attribute_of(gpu, cudaDevAttrMaxSharedMemoryPerBlockOptin)),
            .fast_doubles = attribute_of(gpu, cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 2};
}

u64 free_device_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
}

void upload(void* destination, std::span<const std::byte> bytes) {
    check(cudaMemcpy(destination, bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "cudaMemcpy");
    // From pageable memory, cudaMemcpy may return while the transfer is still under way.
    check(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
}

}  // namespace lodeminer::cuda
