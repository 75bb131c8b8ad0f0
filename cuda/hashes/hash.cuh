#pragma once

#include "cuda/intrinsics.cuh"
#include "lodeminer/chain.hpp"
#include "lodeminer/header.hpp"

// What a hash provides so that chain kernels can run it, one thread to a message:
//
//     struct Example512 {
//         static constexpr Stage stage = Stage::example512;
//         // For 16 words, and for 8 or 20 where chains need them.
//         template <std::size_t Count>
//         DEVICE static Value hash(const Words<Count>& message);
//
//         // Optional, in place of hash<20>: the host absorbs what the nonce does not touch.
//         static Midstate midstate(const HeaderWords& header);
//         DEVICE static Value resume(const PreparedHeader& header, u32 nonce);
//     };
//
// A hash with a table in shared memory also names it as `using Table`, and takes the table's address as a
// last parameter. Hashes may share a table, which provides:
//
//     static constexpr u32 bytes;                      // a multiple of 256, and 64 KB at most
//     DEVICE static void fill(SharedAddress address);  // called by the whole block
//
// All lanes of a warp run the same hash together.
namespace lodeminer::cuda {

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
    HOST_DEVICE Words<20> with_nonce(u32 nonce) const {
        Words<20> plain;
        unrolled<20>([&](auto i) { plain[i] = i == nonce_index ? nonce : words[i]; });
        return plain;
    }
};

// Room for any hash's state; the layout is that hash's own.
using Midstate = Words<176>;

struct PreparedHeader : HeaderWords {
    Midstate midstate{};
};

// The little-endian 64-bit word at `index`.
template <std::size_t Count>
HOST_DEVICE u64 word64(const Words<Count>& words, std::size_t index) {
    return join_halves(words[2 * index], words[2 * index + 1]);
}

template <std::size_t Count>
HOST_DEVICE void set_word64(Words<Count>& words, std::size_t index, u64 word) {
    words[2 * index] = low_half(word);
    words[2 * index + 1] = high_half(word);
}

template <std::size_t Taken, std::size_t Count>
HOST_DEVICE Words64<Taken> first_words64(const Words<Count>& words) {
    Words64<Taken> wide;
    unrolled<Taken>([&](auto i) { wide[i] = word64(words, i); });
    return wide;
}

// Fills what is left with zeros.
template <class Result = Value, std::size_t Count>
HOST_DEVICE Result as_words(const Words64<Count>& wide) {
    Result words{};
    unrolled<Count>([&](auto i) { set_word64(words, i, wide[i]); });
    return words;
}

}  // namespace lodeminer::cuda
