#pragma once

#include "cuda/intrinsics.cuh"

// What a hash provides so that chain kernels can run it, one thread to a message:
//
//     struct Example512 {
//         // For 8, 16 and 20 words.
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

// The base of a stage that is no hash of messages, and has only `hash(const Value&)`.
struct OnValueOnly {};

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
