#pragma once

#include "cuda/intrinsics.cuh"

// Shifts and rotations that go to the double-precision unit where `Units` allows it and the result fits its
// 53 bits, and to the integer unit otherwise.
namespace lodeminer::cuda {

constexpr int spare_double_bits = 53 - 32;

template <Units Where, int Bits>
HOST_DEVICE constexpr u32 shift_right(u32 word) {
    if constexpr (Where == Units::with_doubles) {
        return low_half(scale_on_doubles<1, Bits>(word));
    } else {
        return word >> Bits;
    }
}

template <Units Where, int Bits>
HOST_DEVICE constexpr u32 rotr32(u32 word) {
    if constexpr (Where == Units::with_doubles && 32 - Bits <= spare_double_bits) {
        return low_half(scale_on_doubles<0x100000001, Bits>(word));
    } else {
        return rotr32<Bits>(word);
    }
}

constexpr bool rotates_on_doubles(Units where, int bits) {
    return where == Units::with_doubles && bits % 32 != 0 && bits % 32 <= spare_double_bits;
}

// Rotates each half with zeros in place of the other, and merges the results with `merge(one, other, half)`.
template <int Bits, class Merge>
HOST_DEVICE u64 rotl64_on_doubles(u64 word, Merge merge) {
    const u64 swapped = rotl64<Bits / 32 * 32>(word);
    const u64 low = scale_on_doubles<1U << Bits % 32, 0>(low_half(swapped));
    const u64 high = scale_on_doubles<1U << Bits % 32, 0>(high_half(swapped));
    return join_halves(merge(low_half(low), high_half(high), 0), merge(high_half(low), low_half(high), 1));
}

// rotl64(word) ^ addend
template <Units Where, int Bits>
HOST_DEVICE u64 rotl64_xor(u64 word, u64 addend) {
    if constexpr (rotates_on_doubles(Where, Bits)) {
        return rotl64_on_doubles<Bits>(word, [&](u32 one, u32 other, int half) {
            return xor3(one, other, low_half(addend >> 32 * half));
        });
    } else {
        return rotl64<Bits>(word) ^ addend;
    }
}

}  // namespace lodeminer::cuda
