#include "cuda/runtime.hpp"

#include <algorithm>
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

Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    return Event{event};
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

Card limited(Card card, u32 shared_bytes) {
    constexpr u32 geforce_shared_bytes = 99 * 1024;
    if (shared_bytes <= geforce_shared_bytes) {
        card.fast_doubles = false;
        card.imitation = {shared_bytes <= least_shared_bytes ? 1024U : 1536U, card.shared_bytes};
    }
    card.shared_bytes = std::min(card.shared_bytes, shared_bytes);
    return card;
}

u32 padded_shared_bytes(const Card& card, u32 blocks, u32 threads, u32 shared_bytes) {
    if (!card.imitation) return shared_bytes;
    // The system keeps this much for each block, and hands shared memory out in steps.
    constexpr u32 reserved = 1024;
    constexpr u32 step = 256;
    const u32 allowed = std::min(card.imitation->threads / threads,
                                 (card.shared_bytes + reserved) / (shared_bytes + reserved));
    if (blocks <= allowed) return shared_bytes;
    return std::max((card.imitation->real_shared_bytes + reserved) / allowed / step * step - reserved,
                    shared_bytes);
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
