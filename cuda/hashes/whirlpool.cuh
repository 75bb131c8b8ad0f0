#pragma once

#include "cuda/hashes/lookup.cuh"
#include "cuda/hashes/whirlpool_algebra.cuh"

// Whirlpool and Whirlpool-T as chain stages.
//
// Shared memory limits their rate. So a row is mixed with twelve 32-bit look-ups, by Karatsuba's method,
// where the plain form takes eight of 64 bits. On halves of rows the matrix is [A B; B A], which takes (l, h)
// to
//
//     (A(l + h) + (A + B)h,  A(l + h) + (A + B)l).
//
// Eight look-ups through the S-box give (A + B)l and (A + B)h. Four more turn their sum into A(l + h).
namespace lodeminer::cuda {
namespace whirlpool {

// Modulo x^4 + 1, which makes the matrix A + B.
constexpr u32 fold_halves(u64 row) { return low_half(row) ^ high_half(row); }

template <u64 Matrix>
struct HalfRowTables {
    static constexpr u32 pages = 2;
    static constexpr u32 substitution = 0;  // tables 0 to 3: the S-box, then A + B
    static constexpr u32 completion = 4;    // tables 4 to 7: the inverse of A + B, then A

    static constexpr Words<4> completions = [] {
        Words<4> columns{};
        const u32 inverse = fold_halves(invert(Matrix));
        for (int j = 0; j < 4; ++j) columns[j] = low_half(multiply(Matrix, std::rotl(inverse, 8 * j)));
        return columns;
    }();

    static constexpr u32 entry(u32 table, u32 value) {
        if (table >= completion) return low_half(scale(completions[table - completion], value));
        return std::rotl(fold_halves(contributions<Matrix>[value]), static_cast<int>(8 * table));
    }
};

template <u64 Matrix>
DEVICE Rows apply_round(const Lookup<HalfRowTables<Matrix>>& lookup, const Rows& state, const Rows& key) {
    using Tables = HalfRowTables<Matrix>;
    Rows next;
    unrolled<8>([&](auto i) {
        u32 low = 0;
        u32 high = 0;
        unrolled<4>([&](auto j) {
            low ^= lookup(Tables::substitution + j, turned(low_half(state[(8 + i - j) % 8])), j);
            high ^= lookup(Tables::substitution + j, turned(high_half(state[(12 + i - j) % 8])), j);
        });
        low = unturned(low);
        high = unturned(high);
        u32 common = 0;
        unrolled<4>([&](auto j) { common ^= lookup(Tables::completion + j, low ^ high, j); });
        next[i] = join_halves(xor3(common, high, low_half(key[i])), xor3(common, low, high_half(key[i])));
    });
    return next;
}

template <u64 Matrix>
__constant__ const RoundKeys first_keys = expand_key<Matrix>({});
__constant__ const Words64<rounds + 1> key_constants = round_constants;

// Miyaguchi-Preneel. `next_key` is called with the rounds 1 to 10 in turn.
template <class Table, class NextKey>
DEVICE Rows compress(const Table& lookup, const Rows& chained, const Rows& block, NextKey next_key) {
    const Rows input = sum(chained, block);
    Rows state = input;
#pragma unroll 1
    for (int round = 1; round <= rounds; ++round) state = apply_round(lookup, state, next_key(round));
    return sum(state, input);
}

template <u64 Matrix>
struct Hash {
    using Table = Lookup<HalfRowTables<Matrix>>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        const Table lookup{table};
        Rows block{};
        unrolled<Count / 2>([&](auto i) { block[i] = word64(message, i); });
        if constexpr (Count < 16) block[Count / 2] = 0x80;
        const Rows chained = compress(lookup, {}, block, [](int round) { return first_keys<Matrix>[round]; });
        const auto next_key = [&, key = chained](int round) mutable {
            return key = apply_round(lookup, key, {key_constants[round]});
        };
        return as_words(compress(lookup, chained, last_block(message), next_key));
    }

    static Midstate midstate(const HeaderWords& header) {
        return std::bit_cast<Midstate>(keys_after_first_block<Matrix>(header));
    }

    DEVICE static Value resume(const PreparedHeader& header, u32 nonce, SharedAddress table) {
        const auto key_of = [&](int round) {
            Rows key;
            unrolled<8>([&](auto i) { key[i] = word64(header.midstate, 8 * round + i); });
            return key;
        };
        return as_words(compress(Table{table}, key_of(0), last_block(header.with_nonce(nonce)), key_of));
    }
};

}  // namespace whirlpool

struct Whirlpool : whirlpool::Hash<whirlpool::final_matrix> {};
struct WhirlpoolT : whirlpool::Hash<whirlpool::t_matrix> {};

}  // namespace lodeminer::cuda
