#pragma once

#include <string_view>

#include "cuda/hashes/hash.cuh"

// Blue Midnight Wish 512, as revised for the second round, for messages of one block.
namespace lodeminer::cuda {
namespace bmw {

using Block = Words64<16>;
// The specification's quadruple pipe.
using Pipe = Words64<32>;

// Left for a positive count, right for a negative one.
constexpr u64 shifted(u64 word, int bits) { return bits >= 0 ? word << bits : word >> -bits; }

template <int Index>
DEVICE u64 s(u64 x) {
    if constexpr (Index >= 4) {
        return x >> (Index - 3) ^ x;
    } else {
        constexpr std::array<std::array<int, 4>, 4> counts{
            {{1, 3, 4, 37}, {1, 2, 13, 43}, {2, 1, 19, 53}, {2, 2, 28, 59}}};
        constexpr std::array<int, 4> by = counts[Index];
        return x >> by[0] ^ x << by[1] ^ rotl64<by[2]>(x) ^ rotl64<by[3]>(x);
    }
}

// The sign with which word `column` of M ^ H enters W[row].
constexpr char sign_in_w(int row, int column) {
    constexpr std::array<std::string_view, 16> matrix{
        ".....+.-..+..++.", "......+.-..+..+-", "+......+.+..-..+", "+-......+.-..+..",
        ".++......+.-..-.", "..-+......+.-..+", "-..-+......-.+..", ".+..--......-.-.",
        "..+..--......+.-", "+..-..+-......+.", ".-..-..-+......+", "-.-..-..++......",
        ".+.+..-..-+.....", "..+.+..+..++....", "...+.-..+..--...", "....-.-..-..++.."};
    return matrix[row][column];
}

// f0
DEVICE void diffuse(Pipe& q, const Block& h, const Block& m) {
    unrolled<16>([&](auto j) {
        u64 w = 0;
        unrolled<16>([&](auto k) {
            constexpr char sign = sign_in_w(decltype(j)::value, k);
            if constexpr (sign == '+') w += m[k] ^ h[k];
            if constexpr (sign == '-') w -= m[k] ^ h[k];
        });
        q[j] = s<j % 5>(w) + h[(j + 1) % 16];
    });
}

// What Q[j - 16 + K] adds to Q[j]: the first two steps use expand1, the others expand2.
template <int Step, int K>
DEVICE u64 expansion_term(u64 x) {
    constexpr std::array<int, 14> rotations{0, 5, 0, 11, 0, 27, 0, 32, 0, 37, 0, 43, 0, 53};
    if constexpr (Step < 2) {
        return s<(K + 1) % 4>(x);
    } else if constexpr (K < 14) {
        return rotl64<rotations[K]>(x);
    } else {
        return s<K - 10>(x);
    }
}

template <int Index>
DEVICE u64 rotated_word(const Block& m) {
    return rotl64<Index % 16 + 1>(m[Index % 16]);
}

// f1
DEVICE void expand(Pipe& q, const Block& h, const Block& m) {
    unrolled<16>([&](auto j) {
        constexpr u64 constant = u64{16 + j} * 0x0555555555555555;
        u64 sum = (rotated_word<j>(m) + rotated_word<j + 3>(m) - rotated_word<j + 10>(m) + constant) ^
                  h[(j + 7) % 16];
        unrolled<16>([&](auto k) { sum += expansion_term<decltype(j)::value, k>(q[j + k]); });
        q[16 + j] = sum;
    });
}

// f2
DEVICE Block fold(const Pipe& q, const Block& m) {
    u64 xl = 0;
    unrolled<8>([&](auto j) { xl ^= q[16 + j]; });
    u64 xh = xl;
    unrolled<8>([&](auto j) { xh ^= q[24 + j]; });

    Block h;
    unrolled<8>([&](auto j) {
        constexpr int xh_shift = std::array{5, -7, -5, -1, -3, 6, -4, -11}[j];
        constexpr int q_shift = std::array{-5, 8, 5, 5, 0, -6, 6, 2}[j];
        h[j] = (shifted(xh, xh_shift) ^ shifted(q[16 + j], q_shift) ^ m[j]) + (xl ^ q[24 + j] ^ q[j]);
    });
    unrolled<8>([&](auto j) {
        constexpr int xl_shift = std::array{8, -6, 6, 4, -3, -4, -7, -2}[j];
        h[8 + j] = rotl64<9 + j>(h[(j + 4) % 8]) + (xh ^ q[24 + j] ^ m[8 + j]) +
                   (shifted(xl, xl_shift) ^ q[16 + (j + 7) % 8] ^ q[8 + j]);
    });
    return h;
}

// Both chaining values that a one-block message meets are arithmetic series.
DEVICE Block compress(u64 first, u64 step, const Block& m) {
    Block h;
    unrolled<16>([&](auto j) { h[j] = first + j * step; });
    Pipe q;
    diffuse(q, h, m);
    expand(q, h, m);
    return fold(q, m);
}

}  // namespace bmw

struct Bmw512 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        bmw::Block block{};
        unrolled<Count / 2>([&](auto i) { block[i] = word64(message, i); });
        block[Count / 2] = 0x80;
        block[15] = 32 * Count;
        block = bmw::compress(0x8081828384858687, 0x0808080808080808, block);
        block = bmw::compress(0xaaaaaaaaaaaaaaa0, 1, block);
        Value digest;
        unrolled<8>([&](auto i) { set_word64(digest, i, block[8 + i]); });
        return digest;
    }
};

}  // namespace lodeminer::cuda
