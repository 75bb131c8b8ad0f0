#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "lodeminer/device.hpp"

// Owners for CUDA's resources, and the one way to launch a kernel.
namespace lodeminer::cuda {

// Throws a DeviceError that names the call, unless `status` is success.
void check(cudaError_t status, std::string_view call);

// A release can fail only on a card that has already thrown.
template <auto Release>
struct Releaser {
    template <class Resource>
    void operator()(Resource* resource) const {
        static_cast<void>(Release(resource));
    }
};

using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Releaser<cudaEventDestroy>>;
template <class Item>
using DeviceMemory = std::unique_ptr<Item, Releaser<cudaFree>>;
template <class Item>
using PinnedMemory = std::unique_ptr<Item, Releaser<cudaFreeHost>>;

Stream make_stream();
// For ordering only: it keeps no time.
Event make_event();

int attribute_of(int gpu, cudaDeviceAttr attribute);
u64 free_device_bytes();

template <class Item>
DeviceMemory<Item> allocate(std::size_t count = 1) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(Item)), "cudaMalloc");
    return DeviceMemory<Item>{static_cast<Item*>(memory)};
}

// Host memory that kernels reach by the same pointer.
template <class Item>
PinnedMemory<Item> allocate_pinned() {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(Item)), "cudaMallocHost");
    return PinnedMemory<Item>{static_cast<Item*>(memory)};
}

// Returns once the bytes have arrived, so that any stream may read them.
void upload(void* destination, std::span<const std::byte> bytes);

constexpr u32 least_shared_bytes = 64 * 1024;

// What kernels may count on.
struct Card {
    // A larger card that stands in for a GeForce.
    struct Imitation {
        u32 threads = 0;  // that the GeForce's multiprocessor holds
        u32 real_shared_bytes = 0;
    };

    u32 multiprocessors = 0;
    u32 shared_bytes = 0;       // the most for one block
    bool fast_doubles = false;  // as many double-precision lanes as integer ones
    std::optional<Imitation> imitation = std::nullopt;
};

// The card with no more than this much shared memory. 99 KB or less stands for a GeForce.
Card limited(Card card, u32 shared_bytes);

// Makes this the calling thread's card.
Card bind_card(int gpu, unsigned schedule = cudaDeviceScheduleBlockingSync);

struct Grid {
    u32 blocks = 0;
    u32 threads = 0;  // in a block
    u32 shared_bytes = 0;
};

// What a block has to ask for, so that no more blocks fit on a multiprocessor than would on the card that is
// imitated. `blocks` is how many fit as it is.
u32 padded_shared_bytes(const Card& card, u32 blocks, u32 threads, u32 shared_bytes);

// As many blocks as the card runs at once, for a kernel that loops over its work. Also loads the kernel and
// grants it its shared memory, which must come before the first launch.
template <class... Parameters>
Grid resident_grid(const Card& card, void (*kernel)(Parameters...), u32 threads, u32 shared_bytes = 0) {
    if (shared_bytes > card.shared_bytes)
        throw OutOfDeviceMemory("a kernel needs more shared memory than the card has");
    const u32 granted = card.imitation ? card.imitation->real_shared_bytes : card.shared_bytes;
    check(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(granted)),
        "cudaFuncSetAttribute");
    const auto blocks_with = [&](u32 bytes) {
        int blocks = 0;
        check(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(threads), bytes),
            "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
        return static_cast<u32>(blocks);
    };
    const u32 padded = padded_shared_bytes(card, blocks_with(shared_bytes), threads, shared_bytes);
    return {card.multiprocessors * blocks_with(padded), threads, padded};
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, cudaStream_t stream,
            const Arguments&... arguments) {
    cudaLaunchConfig_t config{};
    config.gridDim = dim3{grid.blocks};
    config.blockDim = dim3{grid.threads};
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "cudaLaunchKernelEx");
}

// Returns once the kernel has ended, so that any stream may read what it wrote.
template <class... Parameters, class... Arguments>
void launch_and_wait(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
    launch(kernel, grid, nullptr, arguments...);
    check(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
}

}  // namespace lodeminer::cuda
