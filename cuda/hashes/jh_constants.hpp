#pragma once

#include "cuda/words.hpp"

// JH's round constants, generated as its specification does and then laid out for the bit-sliced state.
namespace lodeminer::cuda::jh {

constexpr int rounds = 42;

// The bits that choose an S-box for the even elements, and those for the odd ones.
using RoundConstant = std::array<Words<4>, 2>;

// Where the permutation layer takes an element: it swaps within every other pair, deals the elements into two
// halves, and swaps within the second half's pairs.
constexpr std::size_t permuted(std::size_t index, std::size_t elements) {
    const std::size_t swapped = index ^ (index >> 1 & 1);
    return swapped % 2 == 0 ? swapped / 2 : (elements / 2 + swapped / 2) ^ 1;
}

using Nibbles = std::array<u32, 64>;

// A round of the six-dimensional cipher, whose own constants are zero.
constexpr Nibbles next_constant(const Nibbles& constant) {
    constexpr std::array<u32, 16> sbox{9, 0, 4, 11, 13, 12, 3, 15, 1, 10, 2, 6, 7, 5, 8, 14};
    const auto doubled = [](u32 nibble) { return nibble << 1 ^ (nibble >> 3) * 0b10011; };
    Nibbles next{};
    for (std::size_t i = 0; i < next.size(); i += 2) {
        const u32 odd = sbox[constant[i + 1]] ^ doubled(sbox[constant[i]]);
        next[permuted(i, next.size())] = sbox[constant[i]] ^ doubled(odd);
        next[permuted(i + 1, next.size())] = odd;
    }
    return next;
}

// The bit-sliced state leaves even elements where they are and moves odd ones by a swap, so this follows each
// of the specification's 256 elements to the bit that holds it.
constexpr std::array<RoundConstant, rounds> sliced_constants() {
    constexpr Words64<4> root_of_two{0x6a09e667f3bcc908, 0xb2fb1366ea957d3e, 0x3adec17512775099,
                                     0xda2f590b0667322a};
    Nibbles constant{};
    for (std::size_t i = 0; i < constant.size(); ++i)
        constant[i] = root_of_two[i / 16] >> (60 - i % 16 * 4) & 15;

    std::array<u32, 256> bit_of{};
    for (u32 element = 0; element < bit_of.size(); ++element) bit_of[element] = element / 2 ^ 7;

    std::array<RoundConstant, rounds> sliced{};
    for (int round = 0; round < rounds; ++round) {
        const std::array<u32, 256> bits = bit_of;
        for (u32 element = 0; element < bits.size(); ++element) {
            const u32 bit = bits[element];
            sliced[round][element % 2][bit / 32] |= (constant[element / 4] >> (3 - element % 4) & 1)
                                                    << bit % 32;
            bit_of[permuted(element, bits.size())] = bit ^ element % 2 << round % 7;
        }
        constant = next_constant(constant);
    }
    return sliced;
}

}  // namespace lodeminer::cuda::jh
