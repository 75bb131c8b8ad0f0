// Whirlpool, from "The Whirlpool Hashing Function" in its versions of 2001 and 2003.

#include "sph/field.hpp"

namespace lodeminer::sph {
namespace {

// Eight rows of eight bytes. Whirlpool treats its rows as AES treats its columns, so the shared round serves
// with the matrix transposed.
using State = Words64<8>;
using Table = MixTable<std::uint64_t>;

// Built from the 4-bit boxes E, its inverse, and R.
constexpr SBox sbox = [] {
    constexpr std::array<unsigned, 16> e_box{1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
    constexpr std::array<unsigned, 16> r_box{7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
    std::array<unsigned, 16> e_inverse{};
    for (unsigned i = 0; i < 16; ++i) e_inverse[e_box[i]] = i;
    SBox box{};
    for (std::size_t value = 0; value < 256; ++value) {
        const unsigned high = e_box[value / 16];
        const unsigned low = e_inverse[value % 16];
        const unsigned middle = r_box[high ^ low];
        box[value] = static_cast<std::uint8_t>(e_box[high ^ middle] << 4 | e_inverse[low ^ middle]);
    }
    return box;
}();

constexpr Table table_for(const Circulant<std::uint64_t>& matrix) {
    return mix_table<std::uint64_t>(sbox, transposed(matrix), 0x11d);
}

constexpr Table table_of_2001 = table_for({1, 1, 3, 1, 5, 8, 9, 5});
constexpr Table table_of_2003 = table_for({1, 1, 4, 1, 8, 5, 2, 9});

// Column j moves down by j rows, which is up by 8 - j.
State keyless_round(const State& state, const Table& table) {
    return substitute_shift_mix(state, table, {0, 7, 6, 5, 4, 3, 2, 1});
}

// The block cipher W. Its round constants are successive entries of the S-box.
State encrypt(State key, const State& block, const Table& table) {
    State state = block ^ key;
    for (std::size_t round = 0; round < 10; ++round) {
        key = keyless_round(key, table);
        key[0] ^= load_big<Words64<1>>(sbox, 8 * round)[0];
        state = keyless_round(state, table) ^ key;
    }
    return state;
}

Hash512 hash(Message message, const Table& table) {
    auto padded = pad(message, {.block_size = sizeof(State), .at_least = 1 + 32});
    end_with(padded, 8 * message.size(), std::endian::big);

    State chain{};
    for (std::size_t offset = 0; offset < padded.size(); offset += sizeof(State)) {
        const auto block = load_big<State>(padded, offset);
        chain = encrypt(chain, block, table) ^ chain ^ block;
    }
    return store_big<Hash512>(chain);
}

}  // namespace

Hash512 whirlpool(Message message) { return hash(message, table_of_2003); }

Hash512 whirlpool_t(Message message) { return hash(message, table_of_2001); }

}  // namespace lodeminer::sph
