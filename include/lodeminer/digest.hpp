#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// A 256-bit hash in memory order. As a number it is little-endian: byte 31 is the most significant.
struct Digest {
    std::array<u8, 32> bytes{};

    // Throws std::invalid_argument unless there are exactly 32 bytes.
    static Digest from_bytes(ByteView bytes);
    // 64 hex digits as explorers print them, most significant first. Throws std::invalid_argument.
    static Digest from_display_hex(std::string_view hex);

    std::string display_hex() const;
    u32 top_word() const { return load_le<u32>(bytes, 28); }
    // 1 at 0xffff * 2^208, with no algorithm's factor applied.
    double difficulty() const;

    bool operator==(const Digest&) const = default;
};

// The largest digest that wins.
struct Target {
    Digest limit;

    // From a header's nBits. Throws std::invalid_argument if they encode zero, a negative or an overflow.
    static Target from_compact(u32 bits);
    // floor(0xffff * 2^208 / difficulty), capped at 2^256 - 1. Throws unless difficulty is finite and
    // positive.
    static Target from_difficulty(double difficulty);
    // The target that one digest in `hashes` meets, on average.
    static Target one_in(double hashes);

    bool met_by(const Digest& digest) const;
    double difficulty() const { return limit.difficulty(); }
    double hashes_per_solution() const;

    bool operator==(const Target&) const = default;
};

inline Target easier(const Target& one, const Target& other) { return one.met_by(other.limit) ? one : other; }
inline Target harder(const Target& one, const Target& other) { return one.met_by(other.limit) ? other : one; }

}  // namespace lodeminer
