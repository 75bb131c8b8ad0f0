#pragma once

#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/lookup.cuh"
#include "cuda/hashes/streebog_constants.hpp"

// Streebog (GOST R 34.11-2012), from RFC 6986, with message and digest as big-endian numbers.
namespace lodeminer::cuda {
namespace streebog {

constexpr u32 rounds = 12;

// 64 bytes in memory order, so the number's most significant byte is the lowest of word 0. The eight tables
// are unrelated, so a lane turns whole words: its element i holds word turned_word(lookup.turn(), i).
using Block = Words64<8>;

constexpr u64 in_memory_order(u64 number) {
    u64 word = 0;
    for (u32 byte = 0; byte < 8; ++byte) word = word << 8 | (number >> 8 * byte & 255);
    return word;
}

// Table i has the linear map of a word that is zero but for pi[value] in byte i.
struct Tables {
    static constexpr u32 pages = 2;
    static constexpr u64 entry(u32 table, u32 value) {
        u64 sum = 0;
        for (u32 bit = 0; bit < 8; ++bit) sum ^= (pi[value] >> (7 - bit) & 1) * matrix[8 * table + bit];
        return in_memory_order(sum);
    }
};

// LPS: substitutes the bytes, transposes them, and applies the linear map to each word.
template <class AnyLookup>
DEVICE constexpr Block transform(const AnyLookup& lookup, const Block& block) {
    Block result{};
    unrolled<8>([&](auto j) {
        unrolled<8>(
            [&](auto i) { result[i] ^= lookup(j, i < 4 ? low_half(block[j]) : high_half(block[j]), i % 4); });
    });
    return result;
}

DEVICE constexpr Block operator^(Block left, const Block& right) {
    unrolled<8>([&](auto i) { left[i] ^= right[i]; });
    return left;
}

constexpr Block iteration_constant(u32 round) {
    Block block = iteration_constants[round];
    for (u64& word : block) word = in_memory_order(word);
    return block;
}

constexpr Block filled_with(u64 word) { return {word, word, word, word, word, word, word, word}; }

// A constant in memory. Each half is followed by its own first words, so that a lane reads it turned by
// starting further on.
class StoredBlock {
public:
    constexpr StoredBlock() = default;
    constexpr explicit StoredBlock(const Block& block) {
        for (u32 i = 0; i < words_.size(); ++i) words_[i] = block[i / 7 * 4 + i % 7 % 4];
    }

    DEVICE Block read(Turn turn) const {
        const u64* first = &words_[turn.index(0)];
        Block block;
        unrolled<8>([&](auto i) { block[i] = first[i / 4 * 7 + i % 4]; });
        return block;
    }

private:
    Words64<14> words_{};
};

__constant__ constexpr auto key_constants = [] {
    std::array<StoredBlock, rounds> constants;
    for (u32 round = 0; round < rounds; ++round) constants[round] = StoredBlock{iteration_constant(round)};
    return constants;
}();

// The keys of the first compression depend on the initial value alone.
template <u64 InitialWord>
__constant__ constexpr auto first_keys = [] {
    std::array<StoredBlock, rounds + 1> keys;
    Block key = filled_with(InitialWord);
    for (u32 round = 0; round <= rounds; ++round) {
        key = transform(PlainLookup<Tables>{}, round == 0 ? key : key ^ iteration_constant(round - 1));
        keys[round] = StoredBlock{key};
    }
    return keys;
}();

// Rotates each half of the block by `distance` words, without indexing registers by a variable.
DEVICE Block rotate_words(Block block, u32 distance) {
    unrolled<2>([&](auto bit) {
        const Block before = block;
        const bool moves = (distance >> bit & 1) != 0;
        unrolled<8>([&](auto i) { block[i] = moves ? before[i / 4 * 4 + (i + (1 << bit)) % 4] : before[i]; });
    });
    return block;
}

DEVICE Block turned_block(Turn turn, const Value& words) {
    Block block;
    unrolled<8>([&](auto i) { block[i] = word64(words, i); });
    return rotate_words(block, turn.index(0));
}

DEVICE Block turned_number(Turn turn, u32 number) {
    Block block{};
    unrolled<4>([&](auto i) { block[4 + i] = turn.index(i) == 3 ? join_halves(0, swap_bytes(number)) : 0; });
    return block;
}

DEVICE Value sum_of(const Value& left, const Value& right) {
    Value sum;
    u64 carry = 0;
    unrolled<16>([&](auto step) {
        constexpr int i = 15 - step;
        carry = (carry >> 32) + swap_bytes(left[i]) + swap_bytes(right[i]);
        sum[i] = swap_bytes(low_half(carry));
    });
    return sum;
}

// g, from the initial value.
template <u64 InitialWord>
DEVICE Block compress_first(const Lookup<Tables>& lookup, const Block& block) {
    Block state = block ^ first_keys<InitialWord>[0].read(lookup.turn());
#pragma unroll 1
    for (u32 round = 1; round <= rounds; ++round)
        state = transform(lookup, state) ^ first_keys<InitialWord>[round].read(lookup.turn());
    return state ^ filled_with(InitialWord) ^ block;
}

// g, after `bits` bits of the message.
DEVICE Block compress(const Lookup<Tables>& lookup, const Block& chain, const Block& block, u32 bits) {
    const Block feed_forward = chain ^ block;
    Block key = transform(lookup, chain ^ turned_number(lookup.turn(), bits));
    Block state = block ^ key;
#pragma unroll 1
    for (u32 round = 0; round < rounds; ++round) {
        key = transform(lookup, key ^ key_constants[round].read(lookup.turn()));
        state = transform(lookup, state) ^ key;
    }
    return state ^ feed_forward;
}

// For part of a block, or one whole block and part of another. The message is consumed from its end.
template <u64 InitialWord, std::size_t Count>
DEVICE Value hash(const Words<Count>& message, SharedAddress table) {
    constexpr bool has_whole_block = Count >= 16;
    constexpr int left_over = Count % 16;
    Value whole{};
    Value last{};
    if constexpr (has_whole_block) unrolled<16>([&](auto i) { whole[i] = message[left_over + i]; });
    unrolled<left_over>([&](auto i) { last[16 - left_over + i] = message[i]; });
    last[15 - left_over] = swap_bytes(1);

    const Lookup<Tables> lookup{table};
    Block chain =
        compress_first<InitialWord>(lookup, turned_block(lookup.turn(), has_whole_block ? whole : last));
    const Block checksum = turned_block(lookup.turn(), sum_of(whole, last));
    Block block =
        has_whole_block ? turned_block(lookup.turn(), last) : turned_number(lookup.turn(), 32 * Count);
    // The last block, the length and the checksum share one copy of the code.
#pragma unroll 1
    for (u32 step = has_whole_block ? 0 : 1; step < 3; ++step) {
        chain = compress(lookup, chain, block, step == 0 ? 512 : 0);
        block = step == 0 ? turned_number(lookup.turn(), 32 * Count) : checksum;
    }

    chain = rotate_words(chain, 4 - lookup.turn().index(0));
    Value digest;
    unrolled<8>([&](auto i) { set_word64(digest, i, chain[i]); });
    return digest;
}

}  // namespace streebog

struct Streebog512 {
    using Table = Lookup<streebog::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        return streebog::hash<0>(message, table);
    }
};

struct Streebog256 {
    using Table = Lookup<streebog::Tables>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message, SharedAddress table) {
        Value digest = streebog::hash<0x0101010101010101>(message, table);
        unrolled<8>([&](auto i) { digest[8 + i] = 0; });
        return digest;
    }
};

}  // namespace lodeminer::cuda
