#pragma once

#include "cuda/hashes/aes_field.cuh"
#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/lookup.cuh"

// ECHO-512, from "SHA-3 Proposal: ECHO", version 1.5, for messages of one block. `Bits` is their length.
namespace lodeminer::cuda {
namespace echo {

constexpr u32 rounds = 10;
constexpr u32 digest_bits = 512;

// One of ECHO's words is an AES state of four columns, each held turned. The word numbered 4 * column + row
// is state[column][row].
using Word = Words<4>;
using Column = std::array<Word, 4>;
using State = std::array<Column, 4>;

struct Tables {
    static constexpr u32 pages = 1;
    static constexpr u32 entry(u32 row, u32 value) {
        return aes::substitute_and_mix(Words<4>{2, 3, 1, 1}, row, value);
    }
};

// All but the first column of the key are zero.
template <class AnyLookup>
DEVICE constexpr Word aes_round(const AnyLookup& lookup, const Word& word, u32 key) {
    Word result{key};
    unrolled<4>([&](auto column) {
        unrolled<4>([&](auto row) { result[column] ^= lookup(row, word[(column + row) % 4], row); });
    });
    return result;
}

// BIG.SubWords for one word; the second key is the salt.
template <class AnyLookup>
DEVICE constexpr Word substitute(const AnyLookup& lookup, const Word& word, u32 counter) {
    return aes_round(lookup, aes_round(lookup, word, counter), 0);
}

// The counter starts at the message's length. It can count in its turned form unless it carries out of its
// lowest byte.
template <u32 Bits>
DEVICE u32 turned_counter(Turn turn, u32 steps) {
    if constexpr (Bits % 256 + 16 * rounds > 256) {
        return turn.apply(Bits + steps);
    } else {
        return multiply_add(steps, turn.apply(1), turn.apply(Bits));
    }
}

// The chaining value is words 0 to 7. The message and its padding follow.
template <u32 Bits>
constexpr bool holds_message(u32 index) {
    return index >= 8 && index < 8 + Bits / 128;
}

// Zero where the message goes.
template <u32 Bits>
constexpr Word initial_word(u32 index) {
    if (index < 8) return {digest_bits};
    if (index == 8 + Bits / 128) return {0x80};
    if (index == 14) return {0, 0, 0, digest_bits << 16};
    return {index == 15 ? Bits : 0};
}

template <u32 Bits>
DEVICE State first_sub_words(const Lookup<Tables>& lookup, const Words<Bits / 32>& message) {
    State state;
    unrolled<16>([&](auto index) {
        Word& word = state[index / 4][index % 4];
        if constexpr (holds_message<Bits>(index)) {
            unrolled<4>([&](auto i) { word[i] = lookup.turn().apply(message[(index - 8) * 4 + i]); });
            word = substitute(lookup, word, turned_counter<Bits>(lookup.turn(), index));
        } else {
            constexpr Word known = substitute(PlainLookup<Tables>{}, initial_word<Bits>(index), Bits + index);
            unrolled<4>([&](auto i) { word[i] = lookup.turn().apply(known[i]); });
        }
    });
    return state;
}

// BIG.MixColumns for one column.
DEVICE void mix(Column& column) {
    unrolled<4>([&](auto i) {
        const Words<4> old{column[0][i], column[1][i], column[2][i], column[3][i]};
        const u32 sum = old[0] ^ old[1] ^ old[2] ^ old[3];
        unrolled<3>(
            [&](auto row) { column[row][i] = aes::double_and_add(old[row] ^ old[row + 1], sum ^ old[row]); });
        column[3][i] = sum ^ column[0][i] ^ column[1][i] ^ column[2][i];  // mixing keeps the sum
    });
}

// BIG.ShiftRows.
DEVICE State shifted(const State& state) {
    State result;
    unrolled<16>([&](auto i) { result[i / 4][i % 4] = state[(i / 4 + i) % 4][i % 4]; });
    return result;
}

// The rest of a round for column `index`, when BIG.ShiftRows has come first.
template <u32 Bits>
DEVICE Column substitute_and_mix(const Lookup<Tables>& lookup, Column column, u32 round, u32 index) {
    unrolled<4>([&](auto row) {
        column[row] =
            substitute(lookup, column[row],
                       turned_counter<Bits>(lookup.turn(), 16 * round + (index + row) % 4 * 4 + row));
    });
    mix(column);
    return column;
}

// Rounds 1 to 9, but of the last only columns 0 and 2, which are all that the digest needs.
template <u32 Bits>
DEVICE State later_rounds(const Lookup<Tables>& lookup, State state) {
#pragma unroll 1
    for (u32 round = 1;; ++round) {
        state = shifted(state);
        state[0] = substitute_and_mix<Bits>(lookup, state[0], round, 0);
        state[2] = substitute_and_mix<Bits>(lookup, state[2], round, 2);
        if (round == rounds - 1) return state;
        state[1] = substitute_and_mix<Bits>(lookup, state[1], round, 1);
        state[3] = substitute_and_mix<Bits>(lookup, state[3], round, 3);
    }
}

}  // namespace echo

struct Echo512 {
    using Table = Lookup<echo::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        using namespace echo;
        constexpr u32 bits = 32 * Count;
        const Table lookup{table};
        State state = shifted(first_sub_words<bits>(lookup, message));
        unrolled<4>([&](auto column) { mix(state[column]); });
        state = later_rounds<bits>(lookup, state);

        Value digest;
        unrolled<16>([&](auto i) {
            constexpr u32 known = initial_word<bits>(i / 4)[i % 4] ^ initial_word<bits>(8 + i / 4)[i % 4];
            digest[i] = known ^ (i < Count ? message[i % Count] : 0) ^
                        lookup.turn().undo(state[0][i / 4][i % 4] ^ state[2][i / 4][i % 4]);
        });
        return digest;
    }
};

}  // namespace lodeminer::cuda
