#pragma once

#include <array>
#include <cstddef>

#include "lodeminer/header.hpp"

namespace lodeminer::cuda {

constexpr u32 warp_size = 32;

template <std::size_t Count>
using Words = std::array<u32, Count>;
template <std::size_t Count>
using Words64 = std::array<u64, Count>;

// A hash's output, as little-endian words in memory order. A 256-bit hash leaves the upper half zero.
using Value = Words<16>;

// A header as little-endian words.
struct HeaderWords {
    static constexpr std::size_t nonce_index = Header::nonce_offset / 4;

    Words<Header::extended_size / 4> words{};
    bool extended = false;

    static HeaderWords of(const Header& header) {
        HeaderWords result{.extended = header.extended()};
        for (std::size_t i = 0; i < header.bytes().size() / 4; ++i)
            result.words[i] = load_le<u32>(header.bytes(), 4 * i);
        return result;
    }

    // The first 80 bytes.
    constexpr Words<20> with_nonce(u32 nonce) const {
        Words<20> plain{};
        for (std::size_t i = 0; i < plain.size(); ++i) plain[i] = i == nonce_index ? nonce : words[i];
        return plain;
    }
};

// Room for any hash's state; the layout is that hash's own.
using Midstate = Words<176>;

struct PreparedHeader : HeaderWords {
    Midstate midstate{};
};

}  // namespace lodeminer::cuda
