#pragma once

// Stands in for CUDA's header, so that g++ compiles the kernels and their host code unchanged.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.

#define __host__
#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __shared__ __thread
#define __forceinline__ inline
#define __launch_bounds__(...)

struct dim3 {
    unsigned x = 1, y = 1, z = 1;
};
struct alignas(8) uint2 {
    unsigned x, y;
};
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

// The device's side.

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
extern __thread dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace lodeminer::emulator {

// Waits for the lanes in `mask`, and returns what each of them passed.
const std::array<std::uint64_t, 32>& exchange_in_warp(unsigned mask, std::uint64_t value);

}  // namespace lodeminer::emulator

std::size_t __cvta_generic_to_shared(const void* pointer);
void* __cvta_shared_to_generic(std::size_t address);
void __syncthreads();
void __barrier_sync(unsigned barrier);
void __barrier_sync_count(unsigned barrier, unsigned threads);
unsigned __match_any_sync(unsigned mask, unsigned value);

inline void __syncwarp(unsigned mask = ~0U) { lodeminer::emulator::exchange_in_warp(mask, 0); }
inline int __popc(unsigned word) { return std::popcount(word); }
inline int __ffs(int word) { return __builtin_ffs(word); }

template <class Word>
Word __shfl_sync(unsigned mask, Word value, unsigned source, unsigned width = 32) {
    const unsigned lane = threadIdx.x % 32 / width * width + source % width;
    return static_cast<Word>(lodeminer::emulator::exchange_in_warp(mask, value)[lane]);
}

// A card's threads take turns on one host thread, so this needs no lock.
inline unsigned atomicAdd(unsigned* counter, unsigned amount) { return (*counter += amount) - amount; }

// The host's side.

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorNoDevice,
    cudaErrorIllegalAddress,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaDeviceAttr {
    cudaDevAttrClockRate,
    cudaDevAttrMemoryClockRate,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrMaxSharedMemoryPerBlockOptin,
    cudaDevAttrSingleToDoublePrecisionPerfRatio,
};
enum : unsigned {
    cudaStreamNonBlocking = 1,
    cudaEventDisableTiming = 2,
    cudaDeviceScheduleBlockingSync = 4,
};

constexpr int CUDART_VERSION = 13010;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

struct cudaUUID_t {
    char bytes[16];
};

struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    std::size_t totalGlobalMem;
    int major, minor, multiProcessorCount, pciDomainID, pciBusID, pciDeviceID;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    std::size_t dynamicSmemBytes;
    cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** memory, std::size_t size);
cudaError_t cudaMallocHost(void** memory, std::size_t size);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpy(void* destination, const void* source, std::size_t size, cudaMemcpyKind kind);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventDestroy(cudaEvent_t event);

namespace lodeminer::emulator {

cudaError_t grant_shared_memory(int bytes);
cudaError_t count_resident_blocks(int* blocks);
cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

}  // namespace lodeminer::emulator

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* /*kernel*/, cudaFuncAttribute /*attribute*/, int bytes) {
    return lodeminer::emulator::grant_shared_memory(bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* /*kernel*/, int /*threads*/,
                                                          std::size_t /*shared_bytes*/) {
    return lodeminer::emulator::count_resident_blocks(blocks);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
    return lodeminer::emulator::launch(*config, [&] { kernel(arguments...); });
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
