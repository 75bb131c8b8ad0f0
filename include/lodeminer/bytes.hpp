#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lodeminer {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

// The little-endian word at `offset`, which must lie wholly inside `bytes`.
template <std::unsigned_integral Word>
constexpr Word load_le(ByteView bytes, std::size_t offset = 0) {
    Word word = 0;
    for (std::size_t i = 0; i < sizeof(Word); ++i)
        word |= static_cast<Word>(Word{bytes[offset + i]} << 8 * i);
    return word;
}

template <std::unsigned_integral Word>
constexpr void store_le(std::span<u8> bytes, std::size_t offset, Word word) {
    for (std::size_t i = 0; i < sizeof(Word); ++i) bytes[offset + i] = static_cast<u8>(word >> 8 * i);
}

inline void append(Bytes& bytes, ByteView tail) { bytes.insert(bytes.end(), tail.begin(), tail.end()); }

inline Bytes reversed(ByteView bytes) { return {bytes.rbegin(), bytes.rend()}; }

}  // namespace lodeminer
