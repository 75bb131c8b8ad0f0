// The CUDA runtime of the pretend GPUs. Streams run their work at once, on the calling thread.

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <thread>

#include "cuda/search.hpp"
#include "tests/emulator/faults.hpp"
#include "tests/emulator/threads.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.
struct CUstream_st {};
struct CUevent_st {};

namespace lodeminer::emulator {
namespace {

constexpr int multiprocessors = 2;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): CUDA keeps state for each thread.
thread_local int current_gpu = 0;
thread_local std::set<void*> pinned_findings;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

int shared_bytes() { return setting("SHARED_KB", max_shared_bytes / 1024) * 1024; }
std::size_t memory_bytes() { return std::size_t{1024} * 1024 * setting("MEMORY_MB", 64); }

// Does the call's work, unless a fault is due.
template <class Work>
cudaError_t attempt(Fault fault, Work work) {
    if (fault == Fault::error) return cudaErrorIllegalAddress;
    if (fault == Fault::hang) std::this_thread::sleep_for(std::chrono::hours{1});
    work();
    return cudaSuccess;
}

template <class Work>
cudaError_t attempt(std::string_view call, Work work) {
    return attempt(fault_for(call, current_gpu), work);
}

// Fresh memory holds rubbish, as on a card.
void* allocate(std::size_t size) { return std::memset(::operator new(size), 0xa5, size); }

void corrupt(cuda::Findings& findings, Fault fault) {
    if (fault == Fault::blind) findings.count = 0;
    if (fault == Fault::wrong) {
        findings.count = std::max(findings.count, 1U);
        for (u32& nonce : findings.nonces) ++nonce;
    }
}

}  // namespace

cudaError_t grant_shared_memory(int bytes) {
    return bytes > shared_bytes() ? cudaErrorInvalidValue : attempt("cudaFuncSetAttribute", [] {});
}

cudaError_t count_resident_blocks(int* blocks) {
    return attempt("cudaOccupancyMaxActiveBlocksPerMultiprocessor", [&] { *blocks = 1; });
}

cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
    const bool fits = config.gridDim.x > 0 && config.blockDim.x <= 1024 &&
                      config.dynamicSmemBytes <= static_cast<std::size_t>(shared_bytes());
    return fits ? attempt("cudaLaunchKernelEx", [&] { run_grid(config, thread); }) : cudaErrorInvalidValue;
}

}  // namespace lodeminer::emulator

using namespace lodeminer::emulator;

const char* cudaGetErrorString(cudaError_t status) {
    if (status == cudaErrorMemoryAllocation) return "out of memory";
    return status == cudaErrorIllegalAddress ? "an illegal memory access was encountered"
                                             : "invalid argument";
}

cudaError_t cudaDriverGetVersion(int* version) {
    return attempt(__func__, [&] { *version = setting("DRIVER", CUDART_VERSION); });
}

cudaError_t cudaGetDeviceCount(int* count) {
    if (setting("DRIVER", CUDART_VERSION) / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
    if (setting("GPUS", 1) == 0) return cudaErrorNoDevice;
    return attempt(__func__, [&] { *count = setting("GPUS", 1); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return attempt(fault_for(__func__, device), [&] {
        const int architecture = setting("SM_" + std::to_string(device), 90);
        *properties = {.name = "Pretend GPU 9000",
                       .uuid = {{0x12, 0x34, 0x56, static_cast<char>(device)}},
                       .totalGlobalMem = memory_bytes(),
                       .major = architecture / 10,
                       .minor = architecture % 10,
                       .multiProcessorCount = multiprocessors,
                       .pciBusID = device + 1};
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return attempt(fault_for(__func__, device), [&] {
        switch (attribute) {
            case cudaDevAttrClockRate: *value = 1'500'000; break;
            case cudaDevAttrMemoryClockRate: *value = 2'000'000; break;
            case cudaDevAttrMultiProcessorCount: *value = multiprocessors; break;
            case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = shared_bytes(); break;
            case cudaDevAttrSingleToDoublePrecisionPerfRatio: *value = 2; break;
        }
    });
}

cudaError_t cudaSetDevice(int device) {
    if (device < 0 || device >= setting("GPUS", 1)) return cudaErrorInvalidValue;
    return attempt(fault_for(__func__, device), [&] { current_gpu = device; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    const int wanted = static_cast<int>(flags);
    if (setting("SCHEDULE", wanted) != wanted) return cudaErrorInvalidValue;
    return attempt(__func__, [] {});
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    return attempt(__func__, [&] { *free = *total = memory_bytes(); });
}

cudaError_t cudaMalloc(void** memory, std::size_t size) {
    return size > memory_bytes() ? cudaErrorMemoryAllocation
                                 : attempt(__func__, [&] { *memory = allocate(size); });
}

cudaError_t cudaMallocHost(void** memory, std::size_t size) {
    return attempt(__func__, [&] {
        *memory = allocate(size);
        if (size == sizeof(lodeminer::cuda::Findings)) pinned_findings.insert(*memory);
    });
}

cudaError_t cudaFree(void* memory) {
    ::operator delete(memory);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
    pinned_findings.erase(memory);
    return cudaFree(memory);
}

cudaError_t cudaMemcpy(void* destination, const void* source, std::size_t size, cudaMemcpyKind /*kind*/) {
    return attempt(__func__, [&] { std::memcpy(destination, source, size); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return attempt(__func__, [&] { *stream = new CUstream_st; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
    const Fault fault = fault_for(__func__, current_gpu);
    return attempt(fault, [&] {
        for (void* findings : pinned_findings)
            corrupt(*static_cast<lodeminer::cuda::Findings*>(findings), fault);
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t /*event*/, unsigned /*flags*/) {
    return attempt(__func__, [] {});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
    return attempt(__func__, [&] { *event = new CUevent_st; });
}

cudaError_t cudaEventRecord(cudaEvent_t /*event*/, cudaStream_t /*stream*/) {
    return attempt(__func__, [] {});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
