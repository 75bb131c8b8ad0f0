// Groestl-512, from the specification for the final round of the SHA-3 competition.

#include "sph/field.hpp"

namespace lodeminer::sph {
namespace {

// Sixteen columns of eight bytes, with row 0 in the most significant byte.
using State = Words64<16>;

constexpr std::uint64_t rounds = 14;
constexpr auto table = mix_table<std::uint64_t>(aes_sbox, {2, 2, 3, 4, 5, 3, 5, 7}, aes_polynomial);

State permute_p(State state) {
    for (std::uint64_t round = 0; round < rounds; ++round) {
        for (std::size_t column = 0; column < 16; ++column) state[column] ^= (column << 4 ^ round) << 56;
        state = substitute_shift_mix(state, table, {0, 1, 2, 3, 4, 5, 6, 11});
    }
    return state;
}

State permute_q(State state) {
    for (std::uint64_t round = 0; round < rounds; ++round) {
        for (std::size_t column = 0; column < 16; ++column) state[column] ^= ~(column << 4 ^ round);
        state = substitute_shift_mix(state, table, {1, 3, 5, 11, 0, 2, 4, 6});
    }
    return state;
}

}  // namespace

Hash512 groestl512(Message message) {
    auto padded = pad(message, {.block_size = sizeof(State), .at_least = 1 + 8});
    end_with(padded, padded.size() / sizeof(State), std::endian::big);

    State chain{};
    chain.back() = 8 * sizeof(Hash512);
    for (std::size_t offset = 0; offset < padded.size(); offset += sizeof(State)) {
        const auto block = load_big<State>(padded, offset);
        chain = permute_p(chain ^ block) ^ permute_q(block) ^ chain;
    }
    return store_big<Hash512>(permute_p(chain) ^ chain, 8);
}

}  // namespace lodeminer::sph
