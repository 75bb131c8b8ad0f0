#pragma once

#include "cuda/intrinsics.cuh"

// The field and the S-box of AES, which ECHO, Fugue and Groestl borrow.
namespace lodeminer::cuda::aes {

constexpr u32 polynomial = 0x11b;

constexpr u32 product(u32 value, u32 factor) {
    u32 sum = 0;
    for (; factor != 0; factor >>= 1) {
        sum ^= (factor & 1) * value;
        value = value << 1 ^ (value >> 7) * polynomial;
    }
    return sum;
}

// The inverse in the field, then an affine map.
constexpr auto sbox = [] {
    Words<255> powers{1};
    for (u32 i = 1; i < 255; ++i) powers[i] = product(powers[i - 1], 3);
    Words<256> box{0x63};
    for (u32 i = 0; i < 255; ++i) {
        const u32 twice = powers[(255 - i) % 255] * 0x101;
        box[powers[i]] = (twice ^ twice >> 4 ^ twice >> 5 ^ twice >> 6 ^ twice >> 7 ^ 0x63) & 255;
    }
    return box;
}();

// What `value` in row `source` of a column adds to four of its rows, once substituted and multiplied by a
// circulant matrix. The rows are evenly spaced, and the lowest byte is that of row `first`.
template <std::size_t Rows>
constexpr u32 substitute_and_mix(const Words<Rows>& circulant, u32 source, u32 value, u32 first = 0) {
    u32 word = 0;
    for (u32 byte = 0; byte < 4; ++byte)
        word |= product(sbox[value], circulant[(Rows + source - first - byte * Rows / 4) % Rows]) << 8 * byte;
    return word;
}

// Multiplies each of four bytes by 2, and adds `addend`. A byte whose top bit is set counts 255 in `carries`,
// so the subtraction rotates every byte by a bit, and the product is the rest of the polynomial in those
// bytes.
DEVICE u32 double_and_add(u32 bytes, u32 addend) {
    constexpr u32 inverse_of_255 = 0xfefefeff;
    const u32 carries = spread_top_bits(bytes);
    return xor3(2 * bytes - carries, carries * (inverse_of_255 * (polynomial & 0xfe)), addend);
}

}  // namespace lodeminer::cuda::aes
