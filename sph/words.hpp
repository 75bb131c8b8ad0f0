// Between messages and words: padding, blocks and byte order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "sph/sph.hpp"

namespace lodeminer::sph {

static_assert(std::endian::native == std::endian::little);

template <std::size_t Count>
using Words32 = std::array<std::uint32_t, Count>;
template <std::size_t Count>
using Words64 = std::array<std::uint64_t, Count>;

constexpr std::uint32_t reverse_bytes(std::uint32_t word) { return __builtin_bswap32(word); }
constexpr std::uint64_t reverse_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

// Byte 0 is the most significant.
template <typename Word>
constexpr std::uint8_t byte_of(Word word, std::size_t index) {
    return static_cast<std::uint8_t>(word >> (8 * (sizeof(Word) - 1 - index)));
}

// The array of words that starts `offset` bytes into `bytes`, which must hold all of it.
template <typename Words>
Words load_little(Message bytes, std::size_t offset = 0) {
    Words words;
    std::memcpy(words.data(), bytes.data() + offset, sizeof words);
    return words;
}

template <typename Words>
Words load_big(Message bytes, std::size_t offset = 0) {
    auto words = load_little<Words>(bytes, offset);
    for (auto& word : words) word = reverse_bytes(word);
    return words;
}

// As many words as fill a Hash, starting with words[first].
template <typename Hash, typename Words>
Hash store_little(const Words& words, std::size_t first = 0) {
    Hash hash;
    std::memcpy(hash.data(), words.data() + first, sizeof hash);
    return hash;
}

template <typename Hash, typename Words>
Hash store_big(Words words, std::size_t first = 0) {
    for (auto& word : words) word = reverse_bytes(word);
    return store_little<Hash>(words, first);
}

template <typename Word, std::size_t Count>
constexpr std::array<Word, Count> operator^(std::array<Word, Count> left,
                                            const std::array<Word, Count>& right) {
    for (std::size_t i = 0; i < Count; ++i) left[i] ^= right[i];
    return left;
}

struct Padding {
    std::size_t block_size;
    std::size_t at_least = 1;  // bytes added, the marker and any length field included
    std::uint8_t marker = 0x80;
};

// The message, the marker, and zeros up to the end of a block.
std::vector<std::uint8_t> pad(Message message, Padding padding);

// Writes a 64-bit number over the last eight bytes.
void end_with(std::span<std::uint8_t> bytes, std::uint64_t number, std::endian order);

// The counter of BLAKE and ECHO for the block at `offset`: the message bits up to that block's end, or zero
// if it is all padding.
std::uint64_t bits_through_block(Message message, std::size_t offset, std::size_t block_size);

}  // namespace lodeminer::sph
