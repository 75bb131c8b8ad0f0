#pragma once

#include "cuda/hashes/whirlpool_circuit.cuh"
#include "cuda/searches/whirlpoolx_lookups.cuh"

// Whirlpool's round in bit slices, for four nonces at once. It needs nothing but the integer unit.
//
// A slice holds one bit of one column: row i in nibble i, and nonce n in bit n of each nibble. ShiftColumns
// is then a rotation.
namespace lodeminer::cuda::whirlpoolx {

constexpr u32 nonces_in_slice = 4;

using Plane = Words<8>;               // the slices for one bit, by column
using Slices = std::array<Plane, 8>;  // lowest bit first

// Transposes each square of Size by Size bits.
template <std::size_t Size, int Step = Size / 2>
HOST_DEVICE void transpose(Words<Size>& words) {
    constexpr u32 mask = ~0U / ((1U << Step) + 1);  // the lower of every two runs of Step bits
    unrolled<Size>([&](auto i) {
        if constexpr ((i & Step) == 0) {
            const u32 first = words[i];
            words[i] = choose_bits(mask, first, words[i + Step] << Step);
            words[i + Step] = choose_bits(mask, first >> Step, words[i + Step]);
        }
    });
    if constexpr (Step > 1) transpose<Size, Step / 2>(words);
}

HOST_DEVICE Slices slice(const std::array<Rows, nonces_in_slice>& states) {
    Slices slices;
    unrolled<2>([&](auto half) {
        Words<32> bits;
        unrolled<32>([&](auto i) { bits[i] = low_half(states[i % 4][i / 4] >> 32 * half); });
        transpose(bits);
        unrolled<32>([&](auto i) { slices[i % 8][4 * half + i / 8] = bits[i]; });
    });
    return slices;
}

// Multiplies each row by x^Steps: column j takes the place of column j + Steps.
template <int Steps>
DEVICE Plane moved(const Plane& plane) {
    Plane result;
    unrolled<8>([&](auto j) { result[(j + Steps) % 8] = plane[j]; });
    return result;
}

template <class... More>
DEVICE Plane sum(Plane first, const Plane& second, const Plane& third, const More&... more) {
    unrolled<8>([&](auto j) { first[j] = xor3(first[j], second[j], third[j]); });
    if constexpr (sizeof...(More) == 0) {
        return first;
    } else if constexpr (sizeof...(More) == 1) {
        return sum(first, more..., Plane{});
    } else {
        return sum(first, more...);
    }
}

// x + x^3 + x^5 + x^7 times the plane, which takes only two values.
DEVICE Plane times_odd_powers(const Plane& a) {
    const u32 even = xor3(a[0], a[2], a[4]) ^ a[6];
    const u32 odd = xor3(a[1], a[3], a[5]) ^ a[7];
    return {odd, even, odd, even, odd, even, odd, even};
}

// The matrix (1, 1, 4, 1, 8, 5, 2, 9) takes a row a to
//
//     a + (x + x^3 + x^5 + x^7) a + 2 x^6 a + (4 x^2 + 8 x^4) p,  where p = a + x^3 a.
//
// The gates for p have an input to spare. The key goes in there, so it is divided by p's factor beforehand.
inline Slices slice_key(Rows key) {
    constexpr u64 reciprocal = whirlpool::invert(0x00'00'00'08'00'04'00'00);
    for (u64& row : key) row = whirlpool::multiply(row, reciprocal);
    return slice({key, key, key, key});
}

DEVICE Slices mix_rows_and_add_key(const Slices& a, const Slices& key) {
    const auto p = [&](int bit) { return sum(a[bit], moved<3>(a[bit]), key[bit]); };
    const auto odds = [&](int bit) { return times_odd_powers(a[bit]); };
    const auto twos = [&](int bit) { return moved<6>(a[bit - 1]); };
    const auto fours = [&](int bit) { return moved<2>(p(bit - 2)); };
    const auto eights = [&](int bit) { return moved<4>(p(bit - 3)); };

    // The bits that overflow come back in as multiples of 0x1d. Going downwards needs the fewest registers.
    const Plane bit10 = eights(10);
    const Plane bit9 = sum(fours(9), eights(9), Plane{});
    const Plane bit8 = sum(twos(8), fours(8), eights(8));
    const Plane bits8_10 = sum(bit8, bit10, Plane{});
    Slices mixed;
    mixed[7] = sum(a[7], odds(7), twos(7), fours(7), eights(7));
    mixed[6] = sum(a[6], odds(6), twos(6), fours(6), eights(6), bit10);
    mixed[5] = sum(a[5], odds(5), twos(5), fours(5), eights(5), bit9, bit10);
    mixed[4] = sum(a[4], odds(4), twos(4), fours(4), eights(4), bit9, bits8_10);
    mixed[3] = sum(a[3], odds(3), twos(3), fours(3), eights(3), bit8, bit9);
    mixed[2] = sum(a[2], odds(2), twos(2), fours(2), bits8_10);
    mixed[1] = sum(a[1], odds(1), twos(1), bit9);
    mixed[0] = sum(a[0], odds(0), bit8);
    return mixed;
}

DEVICE Slices apply_round(Slices state, const Slices& key) {
    unrolled<8>([&](auto j) {
        Words<8> column;
        unrolled<8>([&](auto bit) { column[bit] = state[bit][j]; });
        column = whirlpool::substitute(column);
        unrolled<8>([&](auto bit) { state[bit][j] = rotl32<4 * j>(column[bit]); });
    });
    return mix_rows_and_add_key(state, key);
}

// The last round reads just two bytes of each column, so it goes by table. The rows that it reads of four
// columns fit into one, which a transposition turns back into bytes.
template <int Gap, u32 Columns>
DEVICE Words<nonces_in_slice> top_words_of(const Table<Columns>& table, const Slices& state) {
    std::array<Words<8>, 2> bytes{};
    unrolled<8>([&](auto j) {
        constexpr u32 rows_read = std::rotl(0xfU | 0xfU << 4 * Gap, 4 * (top_row - j));
        Words<8>& merged = bytes[j / Gap % 2];
        unrolled<8>([&](auto bit) {
            merged[bit] =
                j == 0 || j == Gap ? state[bit][j] : choose_bits(rows_read, state[bit][j], merged[bit]);
        });
    });
    unrolled<2>([&](auto i) { transpose(bytes[i]); });

    Words<nonces_in_slice> top_words;
    unrolled<nonces_in_slice>([&](auto nonce) {
        const auto last_row = [&](int row) {
            Entries entries;
            unrolled<8>([&](auto j) {
                const int i = (8 + row - j) % 8;
                entries[j] = table.entry_for(bytes[j / Gap % 2][i % 2 * 4 + nonce], i / 2);
            });
            return table.look_up(entries);
        };
        top_words[nonce] = high_half(last_row(top_row) ^ last_row(top_row + Gap));
    });
    return top_words;
}

}  // namespace lodeminer::cuda::whirlpoolx
