// Skein-512-512, from "The Skein Hash Function Family", version 1.3.

#include "sph/words.hpp"

namespace lodeminer::sph {
namespace {

using Block = Words64<8>;

// The fields in the upper word of a tweak.
constexpr std::uint64_t configuration_type = std::uint64_t{4} << 56;
constexpr std::uint64_t message_type = std::uint64_t{48} << 56;
constexpr std::uint64_t output_type = std::uint64_t{63} << 56;
constexpr std::uint64_t first_block = std::uint64_t{1} << 62;
constexpr std::uint64_t final_block = std::uint64_t{1} << 63;

constexpr std::array<std::array<int, 4>, 8> rotations{{
    {46, 36, 19, 37},
    {33, 27, 14, 42},
    {17, 49, 36, 39},
    {44, 9, 54, 56},
    {39, 30, 34, 24},
    {13, 50, 10, 17},
    {25, 29, 39, 43},
    {8, 35, 56, 22},
}};

class KeySchedule {
public:
    constexpr KeySchedule(const Block& key, std::uint64_t position, std::uint64_t fields)
        : tweak_{position, fields, position ^ fields} {
        key_[8] = 0x1bd11bdaa9fc1a22;
        for (std::size_t i = 0; i < 8; ++i) {
            key_[i] = key[i];
            key_[8] ^= key[i];
        }
    }

    constexpr void add_subkey(Block& state, std::size_t number) const {
        for (std::size_t i = 0; i < 8; ++i) state[i] += key_[(number + i) % 9];
        state[5] += tweak_[number % 3];
        state[6] += tweak_[(number + 1) % 3];
        state[7] += number;
    }

private:
    Words64<9> key_{};
    Words64<3> tweak_;
};

constexpr void four_rounds(Block& state, std::size_t first_round) {
    for (std::size_t round = first_round; round < first_round + 4; ++round) {
        for (std::size_t pair = 0; pair < 4; ++pair) {
            state[2 * pair] += state[2 * pair + 1];
            state[2 * pair + 1] =
                std::rotl(state[2 * pair + 1], rotations[round % 8][pair]) ^ state[2 * pair];
        }
        state = {state[2], state[1], state[4], state[7], state[6], state[5], state[0], state[3]};
    }
}

constexpr Block threefish(const KeySchedule& keys, Block state) {
    constexpr std::size_t last_subkey = 18;
    for (std::size_t subkey = 0; subkey < last_subkey; subkey += 2) {
        keys.add_subkey(state, subkey);
        four_rounds(state, 0);
        keys.add_subkey(state, subkey + 1);
        four_rounds(state, 4);
    }
    keys.add_subkey(state, last_subkey);
    return state;
}

// One step of UBI. `position` counts the bytes up to the end of this block, without padding.
constexpr Block compress(const Block& chain, const Block& block, std::uint64_t position,
                         std::uint64_t fields) {
    return threefish({chain, position, fields}, block) ^ block;
}

// The configuration is 32 bytes: "SHA3", version 1, the digest's size in bits, and no tree.
constexpr Block initial_value =
    compress({}, {0x0000000133414853, 512}, 32, configuration_type | first_block | final_block);

}  // namespace

Hash512 skein512(Message message) {
    Block chain = initial_value;
    std::size_t position = 0;
    do {
        std::array<std::uint8_t, sizeof(Block)> block{};
        const Message part = message.subspan(position, std::min(block.size(), message.size() - position));
        std::ranges::copy(part, block.begin());
        const std::uint64_t first = position == 0 ? first_block : 0;
        position += part.size();
        const std::uint64_t last = position == message.size() ? final_block : 0;
        chain = compress(chain, load_little<Block>(block), position, message_type | first | last);
    } while (position < message.size());

    // The output stage hashes an 8-byte counter of zero.
    return store_little<Hash512>(compress(chain, {}, 8, output_type | first_block | final_block));
}

}  // namespace lodeminer::sph
