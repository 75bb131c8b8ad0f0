// ECHO-512, from "SHA-3 Proposal: ECHO", version 1.5.

#include "sph/field.hpp"

namespace lodeminer::sph {
namespace {

constexpr std::size_t block_size = 128;
constexpr std::uint64_t digest_bits = 512;

// One of ECHO's 128-bit words is an AES state of four columns.
using Word = Words32<4>;
using Chain = std::array<Word, 8>;
using State = std::array<Word, 16>;

constexpr auto aes_table = mix_table<std::uint32_t>(aes_sbox, {2, 3, 1, 1}, aes_polynomial);

constexpr Word little_endian(std::uint64_t number) {
    return {reverse_bytes(static_cast<std::uint32_t>(number)),
            reverse_bytes(static_cast<std::uint32_t>(number >> 32))};
}

inline Word keyless_aes_round(const Word& word) {
    return substitute_shift_mix(word, aes_table, {0, 1, 2, 3});
}

// Multiplies each of four bytes by 2 in the AES field.
std::uint32_t doubled(std::uint32_t bytes) {
    return (bytes & 0x7f7f7f7f) << 1 ^ (bytes >> 7 & 0x01010101) * (aes_polynomial & 0xff);
}

// BIG.ShiftRows, then BIG.MixColumns. Word 4 * column + row stands in that column and row.
State shift_and_mix(const State& state) {
    State mixed;
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 4; ++row) {
            const auto below = [&](std::size_t distance) -> const Word& {
                const std::size_t source_row = (row + distance) % 4;
                return state[4 * ((column + source_row) % 4) + source_row];
            };
            for (std::size_t i = 0; i < 4; ++i) {
                mixed[4 * column + row][i] =
                    doubled(below(0)[i] ^ below(1)[i]) ^ below(1)[i] ^ below(2)[i] ^ below(3)[i];
            }
        }
    }
    return mixed;
}

void compress(Chain& chain, Message block, std::uint64_t counter) {
    State state;
    for (std::size_t i = 0; i < 8; ++i) {
        state[i] = chain[i];
        state[i + 8] = load_big<Word>(block, i * sizeof(Word));
        chain[i] = chain[i] ^ state[i + 8];
    }
    for (int round = 0; round < 10; ++round) {
        for (Word& word : state) word = keyless_aes_round(keyless_aes_round(word) ^ little_endian(counter++));
        state = shift_and_mix(state);
    }
    for (std::size_t i = 0; i < 8; ++i) chain[i] = chain[i] ^ state[i] ^ state[i + 8];
}

}  // namespace

Hash512 echo512(Message message) {
    // The padding ends in the digest's size (2 bytes) and the message's (16 bytes).
    auto padded = pad(message, {.block_size = block_size, .at_least = 1 + 2 + 16});
    padded[padded.size() - 17] = digest_bits >> 8;
    end_with(std::span{padded}.first(padded.size() - 8), 8 * message.size(), std::endian::little);

    Chain chain;
    chain.fill(little_endian(digest_bits));
    for (std::size_t offset = 0; offset < padded.size(); offset += block_size) {
        compress(chain, Message{padded}.subspan(offset), bits_through_block(message, offset, block_size));
    }
    return store_big<Hash512>(std::bit_cast<Words32<32>>(chain));
}

}  // namespace lodeminer::sph
