#pragma once

#include <array>
#include <cstddef>

#include "lodeminer/bytes.hpp"

namespace lodeminer::cuda {

constexpr u32 warp_size = 32;

template <std::size_t Count>
using Words = std::array<u32, Count>;
template <std::size_t Count>
using Words64 = std::array<u64, Count>;

// A hash's output, as little-endian words in memory order. A 256-bit hash leaves the upper half zero.
using Value = Words<16>;

}  // namespace lodeminer::cuda
