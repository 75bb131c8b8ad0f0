#pragma once

#include "cuda/hashes/whirlpool_algebra.cuh"

// Whirlpool's S-box as gates of three inputs, for bit-sliced kernels. A computer search found the circuit,
// starting from the five 4-bit boxes; a smaller one may exist.
namespace lodeminer::cuda::whirlpool {

// Wires 0 to 7 are the input, lowest bit first, and each gate drives the next wire.
struct Gate {
    int truth_table, a, b;
    int c = -1;  // if it has a third input
};

// clang-format off
constexpr std::array<Gate, 46> circuit{{
    {0x86, 3, 2, 1},    {0x78, 8, 3, 0},    {0x1e, 7, 5, 4},    {0xe8, 10, 6, 5},   {0xc3, 9, 11},
    {0x94, 9, 3, 2},    {0x6c, 9, 1, 0},    {0xd6, 13, 14, 0},  {0x6c, 15, 14, 3},  {0xd4, 7, 6, 5},
    {0xc6, 11, 6, 4},   {0xca, 18, 10, 7},  {0x2e, 17, 19, 4},  {0xc3, 16, 20},     {0x7a, 14, 8, 2},
    {0x6a, 17, 18, 4},  {0x3c, 22, 23},     {0x92, 12, 21, 24}, {0xc3, 19, 15},     {0x86, 26, 24, 21},
    {0x9c, 12, 24, 26}, {0xb2, 27, 28, 26}, {0x78, 25, 29, 28}, {0x69, 30, 28, 19}, {0xc9, 27, 20, 28},
    {0xa6, 25, 27, 23}, {0xa6, 30, 29, 11}, {0x94, 32, 33, 34}, {0x3e, 31, 35, 32}, {0x4f, 36, 33, 32},
    {0x14, 36, 33, 32}, {0xe1, 38, 34, 31}, {0xe3, 35, 34, 31}, {0xdc, 36, 35, 33}, {0x87, 41, 34, 31},
    {0x3c, 31, 26},     {0x3c, 32, 21},     {0x3c, 33, 24},     {0x3c, 34, 12},     {0x94, 44, 45, 46},
    {0xc6, 43, 47, 46}, {0x94, 48, 46, 45}, {0x9c, 48, 44, 43}, {0xe9, 49, 50, 43}, {0x6c, 51, 50, 46},
    {0x7a, 50, 47, 45},
}};
// clang-format on
constexpr std::array<int, 8> output_wires{37, 39, 40, 42, 51, 52, 53, 48};

// The S-box of 32 bytes at once. Word i holds their bits i.
HOST_DEVICE constexpr Words<8> substitute(Words<8> bits) {
    Words<8 + circuit.size()> wires{};
    unrolled<8>([&](auto i) { wires[i] = bits[i]; });
    unrolled<circuit.size()>([&](auto i) {
        constexpr Gate next = circuit[i];
        wires[8 + i] = gate<next.truth_table>(wires[next.a], wires[next.b], next.c < 0 ? 0 : wires[next.c]);
    });
    unrolled<8>([&](auto i) { bits[i] = std::get<output_wires[i]>(wires); });
    return bits;
}

constexpr bool circuit_is_the_sbox() {
    const auto slices_of = [](u32 first, auto byte_for) {
        Words<8> bits{};
        for (u32 i = 0; i < 256; ++i) bits[i % 8] |= (byte_for(first + i / 8) >> i % 8 & 1U) << i / 8;
        return bits;
    };
    for (u32 first = 0; first < 256; first += 32) {
        if (substitute(slices_of(first, [](u32 x) { return x; })) !=
            slices_of(first, [](u32 x) { return sbox[x]; }))
            return false;
    }
    return true;
}
static_assert(circuit_is_the_sbox());

}  // namespace lodeminer::cuda::whirlpool
