#pragma once

#include "cuda/hashes/aes_field.cuh"
#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/lookup.cuh"

// ECHO-512, from "SHA-3 Proposal: ECHO", version 1.5, for messages of 64 bytes.
namespace lodeminer::cuda {
namespace echo {

constexpr u32 rounds = 10;
constexpr u32 digest_bits = 512;
constexpr u32 message_bits = 512;

// One of ECHO's words is an AES state of four columns, each held turned. Word 4 * column + row stands in that
// column and row of the big state.
using Word = Words<4>;
using State = std::array<Word, 16>;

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

// The counter starts at the message's length, and never carries out of its lowest byte.
DEVICE u32 turned_counter(u32 round, u32 index) {
    return turned(message_bits + 16 * round) + index * turned(1);
}

// The chaining value is words 0 to 7, the message 8 to 11, and the padding 12 to 15.
constexpr bool holds_message(u32 index) { return index / 4 == 2; }

constexpr Word initial_word(u32 index) {
    if (index < 8) return {digest_bits};
    return std::array<Word, 4>{{{0x80}, {}, {0, 0, 0, digest_bits << 16}, {message_bits}}}[index - 12];
}

DEVICE State first_sub_words(const Lookup<Tables>& lookup, const Value& message) {
    State state;
    unrolled<16>([&](auto index) {
        if constexpr (holds_message(index)) {
            unrolled<4>([&](auto i) { state[index][i] = turned(message[index % 4 * 4 + i]); });
            state[index] = substitute(lookup, state[index], turned_counter(0, index));
        } else {
            constexpr Word known =
                substitute(PlainLookup<Tables>{}, initial_word(index), message_bits + index);
            unrolled<4>([&](auto i) { state[index][i] = turned(known[i]); });
        }
    });
    return state;
}

// BIG.SubWords for the words that BIG.ShiftRows moves to the even columns (parity 0), or to the odd ones.
template <int Parity>
DEVICE void sub_words(const Lookup<Tables>& lookup, State& state, u32 round) {
    unrolled<16>([&](auto index) {
        if constexpr ((index / 4 + index) % 2 == Parity)
            state[index] = substitute(lookup, state[index], turned_counter(round, index));
    });
}

// BIG.ShiftRows, then BIG.MixColumns.
DEVICE State shift_and_mix(const State& state) {
    State mixed;
    unrolled<4>([&](auto column) {
        unrolled<4>([&](auto i) {
            const auto shifted = [&](int row) { return state[(column + row) % 4 * 4 + row][i]; };
            const u32 sum = shifted(0) ^ shifted(1) ^ shifted(2) ^ shifted(3);
            u32 last = sum;  // mixing keeps a column's sum
            unrolled<3>([&](auto row) {
                const u32 word = aes::double_and_add(shifted(row) ^ shifted(row + 1), sum ^ shifted(row));
                mixed[4 * column + row][i] = word;
                last ^= word;
            });
            mixed[4 * column + 3][i] = last;
        });
    });
    return mixed;
}

}  // namespace echo

struct Echo512 {
    static constexpr Stage stage = Stage::echo512;
    using Table = Lookup<echo::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        using namespace echo;
        const Table lookup{table};
        State state = first_sub_words(lookup, message);
#pragma unroll 1
        for (u32 round = 1;; ++round) {
            state = shift_and_mix(state);
            sub_words<0>(lookup, state, round);
            if (round == rounds - 1) break;  // the digest comes from columns 0 and 2
            sub_words<1>(lookup, state, round);
        }
        state = shift_and_mix(state);

        Value digest;
        unrolled<16>([&](auto i) {
            constexpr u32 chain = initial_word(i / 4)[i % 4];
            digest[i] = chain ^ message[i] ^ unturned(state[i / 4][i % 4] ^ state[8 + i / 4][i % 4]);
        });
        return digest;
    }
};

}  // namespace lodeminer::cuda
