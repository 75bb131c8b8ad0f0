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

// A region of the state: the bytes that are not known in advance.
template <u32 Columns>
struct FirstColumns {
    static constexpr bool holds(u32 column, u32 /*row*/) { return column < Columns; }
};
using WholeState = FirstColumns<16>;

// What is known in advance is worked out on plain columns, not turned ones.

template <class Permutation>
constexpr State with_round_constant(State state, u32 round) {
    for (u32 column = 0; column < 16; ++column)
        state[column] ^= Permutation::complement ^ u64{16 * column + round}
                                                       << bit_of_row(Permutation::counter_row);
    return state;
}

// The state in round 0, with its constant.
template <class Permutation, std::size_t Count>
constexpr State padded(const Words<Count>& message) {
    State state{};
    for (u32 i = 0; i < 4 * Count; ++i)
        state[i / 8] |= u64{message[i / 4] >> i % 4 * 8 & 255} << bit_of_row(i % 8);
    state[Count / 2] = 0x80;
    state[15] = u64{1} << bit_of_row(7) ^ Permutation::initial_value;
    return with_round_constant<Permutation>(state, 0);
}

// What the bytes outside a region add to the result of a round, together with the next round's constant.
template <class Permutation, class Region>
constexpr State known_share(const State& state, u32 round) {
    State share{};
    for (u32 column = 0; column < 16; ++column) {
        for (u32 row = 0; row < 8; ++row) {
            const u32 source = (column + Permutation::shift(row)) % 16;
            if (!Region::holds(source, row))
                share[column] ^= Tables::entry(bit_of_row(row) / 8, state[source] >> bit_of_row(row) & 255);
        }
    }
    return with_round_constant<Permutation>(share, round + 1);
}

DEVICE u64 turned_column(Turn turn, u64 column) {
    return join_halves(turn.apply(low_half(column)), turn.apply(high_half(column)));
}

DEVICE u64 column_of(Turn turn, u32 top_rows, u32 bottom_rows) {
    return join_halves(turn.pick_into(top_rows, bottom_rows, 0x6420),
                       turn.pick_into(top_rows, bottom_rows, 0x7531));
}

// Q's complement is hidden from the compiler, which would add 32 inversions to a round's 128 xors.
template <class Permutation>
DEVICE u64 round_constant(Turn turn, u32 round, u32 column) {
    const u32 unit = turn.apply(1U << bit_of_row(Permutation::counter_row) % 32);
    if constexpr (std::is_same_v<Permutation, P>) {
        return join_halves(multiply_add(unit, 16 * column, round * unit), 0);
    } else {
        return join_halves(0 - opaque_one(), multiply_add(unit, 0 - 16 * column, ~(round * unit)));
    }
}

// SubBytes, ShiftBytes and MixBytes of a region, added to `addend(column)`.
template <class Permutation, class Region, class Addend>
DEVICE State mix(const Lookup<Tables>& lookup, const State& state, Addend addend) {
    State mixed;
    unrolled<16>([&](auto column) {
        mixed[column] = addend(column);
        unrolled<8>([&](auto row) {
            constexpr u32 source = (column + Permutation::shift(row)) % 16;
            if constexpr (Region::holds(source, row)) {
                const u32 half = row % 2 == 0 ? low_half(state[source]) : high_half(state[source]);
                mixed[column] ^= lookup(bit_of_row(row) / 8, half, row / 2);
            }
        });
    });
    return mixed;
}

// A round of which all but a region is known in advance.
template <class Permutation, class Region>
DEVICE State short_round(const Lookup<Tables>& lookup, const State& state, const State& share) {
    return mix<Permutation, Region>(lookup, state,
                                    [&](int column) { return turned_column(lookup.turn(), share[column]); });
}

// Round 0 of a message of `Columns` and its padding.
template <class Permutation, std::size_t Columns, std::size_t Room>
DEVICE State first_round(const Lookup<Tables>& lookup, const Words64<Room>& message) {
    using Message = FirstColumns<Columns>;
    constexpr State share = known_share<Permutation, Message>(padded<Permutation>(Words<2 * Columns>{}), 0);
    State state{};
    unrolled<Columns>(
        [&](auto i) { state[i] = message[i] ^ round_constant<Permutation>(lookup.turn(), 0, i); });
    return short_round<Permutation, Message>(lookup, state, share);
}

// Rounds `first` to `end` - 1. Each ends by adding the next one's constant, for which its xors have a spare
// input; so the state comes with the constant of `first`, and leaves with that of `end`.
template <class Permutation>
DEVICE State run_rounds(const Lookup<Tables>& lookup, State state, u32 first, u32 end) {
#pragma unroll 1
    for (u32 next = first + 1; next <= end; ++next) {
        state = mix<Permutation, WholeState>(lookup, state, [&](u32 column) {
            return round_constant<Permutation>(lookup.turn(), next, column);
        });
    }
    return state;
}

// Adds the result of Q and the initial value to that of P, each of which has a round constant too many.
DEVICE State chaining_value(Turn turn, State p, const State& q) {
    unrolled<16>([&](auto i) {
        p[i] ^= round_constant<P>(turn, rounds, i) ^ q[i] ^ round_constant<Q>(turn, rounds, i);
    });
    p[15] ^= turned_column(turn, P::initial_value);
    return p;
}

// The last eight columns of P(h) ^ h, where h = P(iv ^ block) ^ Q(block) ^ iv.
// `start(permutation, lookup, message)` gives the state in round `first`, and `run_p` does as run_rounds<P>.
// `message` has room for at least eight columns.
template <std::size_t Columns, class Start, class RunP>
DEVICE Words64<8> digest_of(SharedAddress table, const Words64<Columns>& message, u32 first, Start start,
                            RunP run_p) {
    // Both uses of P share one loop, to spare the instruction cache. During the first, `kept` holds the
    // message, and during the second the last columns of h. The opaque step keeps the loop a loop.
    Words64<Columns> kept = message;
    State state = start(P{}, Lookup<Tables>{table}, kept);
#pragma unroll 1
    for (u32 pass = 0;; pass += opaque_one()) {
        state = run_p(state, pass == 0 ? first : 0, rounds - pass);
        if (pass != 0) break;
        const Lookup<Tables> lookup{table};
        const State other = run_rounds<Q>(lookup, start(Q{}, lookup, kept), first, rounds);
        state = chaining_value(lookup.turn(), state, other);
        unrolled<8>([&](auto i) { kept[i] = state[8 + i]; });
        unrolled<16>([&](auto i) { state[i] ^= round_constant<P>(lookup.turn(), 0, i); });
    }
    // The compiler drops the first eight columns of the last round.
    state = mix<P, WholeState>(Lookup<Tables>{table}, state, [&](int column) { return kept[column % 8]; });
    Words64<8> digest;
    unrolled<8>([&](auto i) { digest[i] = state[8 + i]; });
    return digest;
}

DEVICE Value value_of(Turn turn, const Words64<8>& columns) {
    Value value;
    unrolled<8>([&](auto i) {
        value[2 * i] = turn.pick_from(low_half(columns[i]), high_half(columns[i]), 0x5140);
        value[2 * i + 1] = turn.pick_from(low_half(columns[i]), high_half(columns[i]), 0x7362);
    });
    return value;
}

}  // namespace groestl

struct Groestl512 {
    using Table = Lookup<groestl::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        using namespace groestl;
        const Turn turn{hidden_lane()};
        Words64<std::max<std::size_t>(Count / 2, 8)> columns{};
        unrolled<Count / 2>(
            [&](auto i) { columns[i] = column_of(turn, message[2 * i], message[2 * i + 1]); });
        const auto start = []<class Permutation>(Permutation, const Table& lookup, const auto& block) {
            return first_round<Permutation, Count / 2>(lookup, block);
        };
        const auto run_p = [&](const State& state, u32 first, u32 end) {
            return run_rounds<P>(Table{table}, state, first, end);
        };
        const Words64<8> digest = digest_of(table, columns, 1, start, run_p);
        return value_of(Turn{hidden_lane()}, digest);
    }
};

}  // namespace lodeminer::cuda
