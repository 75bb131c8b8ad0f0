// BLAKE-512, from "SHA-3 proposal BLAKE", version 1.3.

#include "sph/blake_family.hpp"

namespace lodeminer::sph {
namespace {

constexpr std::size_t block_size = 128;

constexpr Words64<16> digits_of_pi{
    0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
    0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
    0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69,
};

constexpr std::array<std::array<std::uint8_t, 16>, 10> sigma{{
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}};

void compress(Words64<8>& chain, const Words64<16>& block, std::uint64_t counter) {
    Words64<16> state;
    for (std::size_t i = 0; i < 8; ++i) {
        state[i] = chain[i];
        state[i + 8] = digits_of_pi[i];
    }
    state[12] ^= counter;
    state[13] ^= counter;
    for (std::size_t round = 0; round < 16; ++round) {
        for (std::size_t i = 0; i < quarters.size(); ++i) {
            const std::size_t first = sigma[round % 10][2 * i];
            const std::size_t second = sigma[round % 10][2 * i + 1];
            half_g<32, 25>(state, quarters[i], block[first] ^ digits_of_pi[second]);
            half_g<16, 11>(state, quarters[i], block[second] ^ digits_of_pi[first]);
        }
    }
    for (std::size_t i = 0; i < 8; ++i) chain[i] ^= state[i] ^ state[i + 8];
}

}  // namespace

Hash512 blake512(Message message) {
    constexpr std::size_t length_size = 16;
    auto padded = pad(message, {.block_size = block_size, .at_least = 1 + length_size});
    padded[padded.size() - length_size - 1] |= 1;
    end_with(padded, 8 * message.size(), std::endian::big);

    Words64<8> chain = sha512_initial_value;
    for (std::size_t offset = 0; offset < padded.size(); offset += block_size) {
        compress(chain, load_big<Words64<16>>(padded, offset),
                 bits_through_block(message, offset, block_size));
    }
    return store_big<Hash512>(chain);
}

}  // namespace lodeminer::sph
