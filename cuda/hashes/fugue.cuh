#pragma once

#include "cuda/hashes/aes_field.cuh"
#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/lookup.cuh"

// Fugue-512, from "The Hash Function Fugue" (2009).
namespace lodeminer::cuda {
namespace fugue {

// Each column has row 0 in its lowest byte, and is held turned.
using State = Words<36>;

struct Tables {
    static constexpr u32 pages = 1;
    static constexpr u32 entry(u32 row, u32 value) {
        return aes::substitute_and_mix(Words<4>{1, 4, 7, 1}, row, value);
    }
};

DEVICE State initial_state(Turn turn) {
    constexpr Words<16> initial_value{0x8807a57e, 0xe616af75, 0xc5d3e4db, 0xac9ab027, 0xd915f117, 0xb6eecc54,
                                      0x06e8020b, 0x4a92efd1, 0xaac6e2c9, 0xddb21398, 0xcae65838, 0x437f203f,
                                      0x25ea78e7, 0x951fddd6, 0xda6ed11d, 0xe13e3567};
    State state{};
    unrolled<16>([&](auto i) { state[20 + i] = turn.apply(swap_bytes(initial_value[i])); });
    return state;
}

template <int Distance>
DEVICE void rotate_right(State& state) {
    const State before = state;
    unrolled<36>([&](auto i) { state[(i + Distance) % 36] = before[i]; });
}

// SMIX. Each substituted byte is mixed into its column and, unless it lies on the diagonal, into its row.
// With k = (i + j) % 4, row i of column j then is byte i of columns[k] plus byte k of rows[i].
DEVICE void super_mix(const Lookup<Tables>& lookup, State& state) {
    Words<4> columns{};
    Words<4> rows{};
    unrolled<4>([&](auto column) {
        unrolled<4>([&](auto row) {
            const u32 mixed = lookup(row, state[column], row);
            columns[column] ^= mixed;
            if (row != column) rows[row] ^= mixed;
        });
    });
    unrolled<2>([&](auto j) {
        // Rows i and i + 2 of column j, then those of column j + 2.
        const auto quarter = [&](u32 i) {
            return lookup.turn().pick_from(columns[i + j], columns[(i + j + 2) % 4], 0x2460 ^ 0x1111 * i) ^
                   lookup.turn().pick_from(rows[i], rows[i + 2], 0x4260 ^ 0x1111 * (i + j));
        };
        const u32 even_rows = quarter(0);
        const u32 odd_rows = quarter(1);
        state[j] = lookup.turn().pick_into(even_rows, odd_rows, 0x5140);
        state[j + 2] = lookup.turn().pick_into(even_rows, odd_rows, 0x7362);
    });
}

// Four times ROR3, CMIX and SMIX.
DEVICE void sub_rounds(const Lookup<Tables>& lookup, State& state) {
    unrolled<4>([&](auto /*round*/) {
        rotate_right<3>(state);
        unrolled<3>([&](auto i) {
            state[i] ^= state[i + 4];
            state[i + 18] ^= state[i + 4];
        });
        super_mix(lookup, state);
    });
}

// TIX.
DEVICE void insert(State& state, u32 word) {
    state[22] ^= state[0];
    state[0] = word;
    state[8] ^= word;
    state[1] ^= state[24];
    state[4] ^= state[27];
    state[7] ^= state[30];
}

// The start of each of the four steps of a final round.
template <int Step>
DEVICE void spread_first_column(State& state) {
    state[4] ^= state[0];
    state[Step < 1 ? 9 : 10] ^= state[0];
    state[Step < 2 ? 18 : 19] ^= state[0];
    state[Step < 3 ? 27 : 28] ^= state[0];
}

// The words go in three at a time, which brings the columns back to their registers.
template <std::size_t Count>
DEVICE void absorb(const Lookup<Tables>& lookup, State& state, Words<Count> queue) {
    constexpr int stride = 3;
    constexpr int surplus = Count % stride;
    const auto absorb_word = [&](u32 word) {
        insert(state, lookup.turn().apply(word));
        sub_rounds(lookup, state);
    };
    unrolled<surplus>([&](auto i) { absorb_word(queue[i]); });
#pragma unroll 1
    for (u32 done = surplus; done < Count; done += stride) {
        unrolled<stride>([&](auto i) { absorb_word(queue[surplus + i]); });
        unrolled<Count - stride>([&](auto i) { queue[i] = queue[i + stride]; });
    }
}

DEVICE Value finish(const Lookup<Tables>& lookup, State& state) {
#pragma unroll 1
    for (u32 done = 0; done < 32; done += 4) sub_rounds(lookup, state);
#pragma unroll 1
    for (u32 round = 0; round < 13; ++round) {
        unrolled<4>([&](auto step) {
            spread_first_column<step>(state);
            rotate_right<(step < 3 ? 9 : 8)>(state);
            super_mix(lookup, state);
        });
    }
    spread_first_column<0>(state);

    Value digest;
    unrolled<16>([&](auto i) { digest[i] = lookup.turn().undo(state[(i < 4 ? 1 : i / 4 * 9) + i % 4]); });
    return digest;
}

}  // namespace fugue

struct Fugue512 {
    using Table = Lookup<fugue::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        const Table lookup{table};
        Words<Count + 2> padded{};
        unrolled<Count>([&](auto i) { padded[i] = message[i]; });
        padded[Count + 1] = swap_bytes(32 * Count);

        fugue::State state = fugue::initial_state(lookup.turn());
        fugue::absorb(lookup, state, padded);
        return fugue::finish(lookup, state);
    }
};

}  // namespace lodeminer::cuda
