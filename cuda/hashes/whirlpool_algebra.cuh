#pragma once

#include <bit>

#include "cuda/hashes/hash.cuh"

// Whirlpool as its specification has it, for the host and for compile time. The kernels' tables and round
// keys come from here.
//
// A row of the state is a 64-bit word with column j in byte j. It is also a polynomial over GF(2^8) modulo
// x^8 + 1, and MixRows multiplies it by the first row of the matrix.
namespace lodeminer::cuda::whirlpool {

constexpr int rounds = 10;
constexpr u32 field_polynomial = 0x11d;

constexpr u64 final_matrix = 0x09'02'05'08'01'04'01'01;
constexpr u64 t_matrix = 0x05'09'08'05'01'03'01'01;

using Rows = Words64<8>;
using RoundKeys = std::array<Rows, rounds + 1>;

constexpr std::array<u8, 256> sbox = [] {
    constexpr Words<16> e{1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
    constexpr Words<16> r{7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
    Words<16> e_inverse{};
    for (u32 x = 0; x < 16; ++x) e_inverse[e[x]] = x;
    std::array<u8, 256> box{};
    for (u32 x = 0; x < 256; ++x) {
        const u32 upper = e[x / 16];
        const u32 lower = e_inverse[x % 16];
        box[x] = static_cast<u8>(16 * e[upper ^ r[upper ^ lower]] + e_inverse[lower ^ r[upper ^ lower]]);
    }
    return box;
}();

constexpr u32 column_of(u64 row, int column) { return row >> 8 * column & 255; }

constexpr u64 scale(u64 row, u32 factor) {
    constexpr u64 ones = 0x0101010101010101;
    u64 product = 0;
    for (; factor != 0; factor /= 2) {
        product ^= factor % 2 * row;
        row = (row & 0x7f * ones) << 1 ^ (row >> 7 & ones) * (field_polynomial % 256);
    }
    return product;
}

constexpr u64 multiply(u64 left, u64 right) {
    u64 product = 0;
    for (int j = 0; j < 8; ++j) product ^= std::rotl(scale(left, column_of(right, j)), 8 * j);
    return product;
}

// For a row whose columns do not sum to zero. Its 8th power is then a field element and its 2040th is 1.
constexpr u64 invert(u64 row) {
    u64 power = 1;
    for (u32 exponent = 2039; exponent != 0; exponent /= 2, row = multiply(row, row)) {
        if (exponent % 2 != 0) power = multiply(power, row);
    }
    return power;
}

// What a byte in column 0 adds to its row, through SubBytes and MixRows.
template <u64 Matrix>
constexpr Words64<256> contributions = [] {
    Words64<256> table{};
    for (u32 x = 0; x < 256; ++x) table[x] = scale(Matrix, sbox[x]);
    return table;
}();

constexpr Words64<rounds + 1> round_constants = [] {
    Words64<rounds + 1> constants{};
    for (int round = 1; round <= rounds; ++round) constants[round] = load_le<u64>(sbox, 8 * (round - 1));
    return constants;
}();

// `table` holds the contributions.
constexpr Rows plain_round(const Words64<256>& table, const Rows& state, Rows key) {
    for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) key[(i + j) % 8] ^= std::rotl(table[column_of(state[i], j)], 8 * j);
    }
    return key;
}

template <u64 Matrix>
constexpr RoundKeys expand_key(const Rows& key) {
    RoundKeys keys{key};
    for (int round = 1; round <= rounds; ++round)
        keys[round] = plain_round(contributions<Matrix>, keys[round - 1], {round_constants[round]});
    return keys;
}

HOST_DEVICE Rows sum(Rows left, const Rows& right) {
    unrolled<8>([&](auto i) { left[i] ^= right[i]; });
    return left;
}

// What is left of a message after its first block, and the padding.
template <std::size_t Count>
HOST_DEVICE Rows last_block(const Words<Count>& message) {
    constexpr int rest = static_cast<int>(Count / 2) - 8;
    static_assert(rest >= -4 && rest < 4, "the padding must end in the second block");
    Rows block{};
    if constexpr (rest >= 0) {
        unrolled<rest>([&](auto i) { block[i] = word64(message, 8 + i); });
        block[rest] = 0x80;
    }
    block[7] = join_halves(0, swap_bytes(32 * Count));
    return block;
}

// The round keys for a header's second block. Key 0 is the chaining value.
template <u64 Matrix>
RoundKeys keys_after_first_block(const HeaderWords& header) {
    constexpr RoundKeys keys = expand_key<Matrix>({});
    const Rows block = first_words64<8>(header.words);
    Rows state = block;
    for (int round = 1; round <= rounds; ++round)
        state = plain_round(contributions<Matrix>, state, keys[round]);
    return expand_key<Matrix>(sum(state, block));
}

}  // namespace lodeminer::cuda::whirlpool
