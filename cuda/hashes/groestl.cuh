#pragma once

#include "cuda/hashes/aes_field.cuh"
#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/lookup.cuh"

// Groestl-512, from the specification for the final round of the SHA-3 competition, for messages of one
// block.
namespace lodeminer::cuda {
namespace groestl {

constexpr u32 rounds = 14;

// A column has its even rows in the low half and its odd rows in the high half. Going two rows down then
// rotates each half by a byte, so both halves can be held turned.
using State = Words64<16>;

constexpr u32 bit_of_row(u32 row) { return row % 2 * 32 + row / 2 * 8; }

// SubBytes and MixBytes. Each row's table has the number of that row's byte in a column.
struct Tables {
    static constexpr u32 pages = 2;
    static constexpr u64 entry(u32 table, u32 value) {
        constexpr Words<8> circulant{2, 2, 3, 4, 5, 3, 5, 7};
        const u32 row = table % 4 * 2 + table / 4;
        return u64{aes::substitute_and_mix(circulant, row, value, 1)} << 32 |
               aes::substitute_and_mix(circulant, row, value, 0);
    }
};

// The two permutations. A round first xors `complement` into every column, and 16 * column + round into
// `counter_row`. P's input includes the initial value, which is the digest's size in the last column.
struct P {
    static constexpr u64 complement = 0;
    static constexpr u32 counter_row = 0;
    static constexpr u64 initial_value = u64{512 >> 8} << bit_of_row(6);
    static constexpr u32 shift(u32 row) { return Words<8>{0, 1, 2, 3, 4, 5, 6, 11}[row]; }
};

struct Q {
    static constexpr u64 complement = ~u64{0};
    static constexpr u32 counter_row = 7;
    static constexpr u64 initial_value = 0;
    static constexpr u32 shift(u32 row) { return Words<8>{1, 3, 5, 11, 0, 2, 4, 6}[row]; }
};

DEVICE u64 turned_column(u64 column) {
    return join_halves(turned(low_half(column)), turned(high_half(column)));
}

template <class Permutation>
DEVICE u64 round_constant(u32 round, u32 column) {
    const u32 unit = turned(1U << Permutation::counter_row / 2 * 8);
    const u32 counter = 16 * column * unit + round * unit;
    return Permutation::complement ^
           (Permutation::counter_row % 2 == 0 ? join_halves(counter, 0) : join_halves(0, counter));
}

// SubBytes, ShiftBytes and MixBytes for one column, plus `sum`. Only the columns given contribute.
template <class Permutation, int Column, std::size_t Columns>
DEVICE u64 mixed_column(const Lookup<Tables>& lookup, const Words64<Columns>& state, u64 sum) {
    unrolled<8>([&](auto row) {
        constexpr u32 source = (Column + Permutation::shift(row)) % 16;
        if constexpr (source < Columns) {
            const u32 half = row % 2 == 0 ? low_half(state[source]) : high_half(state[source]);
            sum ^= lookup(bit_of_row(row) / 8, half, row / 2);
        }
    });
    return sum;
}

// What the padding after a message of `columns` adds to a column in the first round.
template <class Permutation>
constexpr u64 share_of_padding(u32 columns, u32 column) {
    State padding{};
    padding[columns] = 0x80;
    padding[15] = u64{1} << bit_of_row(7) ^ Permutation::initial_value;
    u64 sum = 0;
    for (u32 row = 0; row < 8; ++row) {
        const u32 source = (column + Permutation::shift(row)) % 16;
        const u64 word = padding[source] ^ Permutation::complement ^
                         u64{16 * source} << bit_of_row(Permutation::counter_row);
        if (source >= columns) sum ^= Tables::entry(bit_of_row(row) / 8, word >> bit_of_row(row) & 255);
    }
    return sum;
}

template <class Permutation, std::size_t Columns>
DEVICE Words64<Columns> add_round_constant(Words64<Columns> state, u32 round) {
    unrolled<Columns>([&](auto column) { state[column] ^= round_constant<Permutation>(round, column); });
    return state;
}

// Rounds `first` to `end` - 1. Each ends by adding the next one's constant, for which its xors have a spare
// input; so the state comes with the constant of `first`, and leaves with that of `end`.
template <class Permutation>
DEVICE State run_rounds(const Lookup<Tables>& lookup, State state, u32 first, u32 end) {
#pragma unroll 1
    for (u32 next = first + 1; next <= end; ++next) {
        const State before = state;
        unrolled<16>([&](auto column) {
            state[column] =
                mixed_column<Permutation, column>(lookup, before, round_constant<Permutation>(next, column));
        });
    }
    return state;
}

// The permutation of a message, its padding and the initial value.
template <class Permutation, std::size_t Columns>
DEVICE State permute_block(const Lookup<Tables>& lookup, const Words64<Columns>& message) {
    const Words64<Columns> start = add_round_constant<Permutation>(message, 0);
    State state;
    unrolled<16>([&](auto column) {
        constexpr u64 padding = share_of_padding<Permutation>(Columns, column);
        state[column] = mixed_column<Permutation, column>(lookup, start, turned_column(padding));
    });
    state = run_rounds<Permutation>(lookup, add_round_constant<Permutation>(state, 1), 1, rounds);
    return add_round_constant<Permutation>(state, rounds);
}

template <std::size_t Count>
DEVICE Words64<Count / 2> columns_of(const Words<Count>& message) {
    Words64<Count / 2> columns;
    unrolled<Count / 2>([&](auto i) {
        columns[i] = join_halves(pick_bytes(message[2 * i], message[2 * i + 1], to_turned(0x6420)),
                                 pick_bytes(message[2 * i], message[2 * i + 1], to_turned(0x7531)));
    });
    return columns;
}

// The last eight columns of P(chain) ^ chain.
DEVICE Value output_of(const Lookup<Tables>& lookup, const State& chain) {
    const State state = run_rounds<P>(lookup, add_round_constant<P>(chain, 0), 0, rounds - 1);
    Value digest;
    unrolled<8>([&](auto i) {
        const u64 column = mixed_column<P, 8 + i>(lookup, state, chain[8 + i]);
        digest[2 * i] = pick_bytes(low_half(column), high_half(column), from_turned(0x5140));
        digest[2 * i + 1] = pick_bytes(low_half(column), high_half(column), from_turned(0x7362));
    });
    return digest;
}

}  // namespace groestl

struct Groestl512 {
    static constexpr Stage stage = Stage::groestl512;
    using Table = Lookup<groestl::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        using namespace groestl;
        const Table lookup{table};
        const Words64<Count / 2> columns = columns_of(message);
        State chain = permute_block<P>(lookup, columns);
        const State other = permute_block<Q>(lookup, columns);
        unrolled<16>([&](auto i) { chain[i] ^= other[i]; });
        chain[15] ^= turned_column(P::initial_value);
        return output_of(lookup, chain);
    }
};

}  // namespace lodeminer::cuda
