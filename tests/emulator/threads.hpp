#pragma once

#include <cuda_runtime.h>

#include <functional>

namespace lodeminer::emulator {

constexpr std::size_t max_shared_bytes = 227 * 1024;

// Runs the blocks one after another, each of their threads as a fiber. Throws std::logic_error on a deadlock,
// or an access outside the block's shared memory.
void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

}  // namespace lodeminer::emulator
