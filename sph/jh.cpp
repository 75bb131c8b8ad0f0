// JH-512 in its bit-sliced form, from "The Hash Function JH" (2011).

#include "sph/words.hpp"

namespace lodeminer::sph {
namespace {

constexpr std::size_t block_size = 64;
constexpr std::size_t rounds = 42;

// The 128-bit words x0 to x7, each as two big-endian halves. The even words hold the four bits of the even
// elements, and the odd words those of the odd elements.
using State = Words64<16>;

// One bit for each element, laid out like x0 and x1.
using RoundConstant = Words64<4>;

// A round constant as the specification defines it: 64 elements of four bits.
using Elements = std::array<unsigned, 64>;

// R6 with an all-zero constant, which turns each round constant into the next.
constexpr Elements next_constant(const Elements& constant) {
    constexpr std::array<unsigned, 16> sbox{9, 0, 4, 11, 13, 12, 3, 15, 1, 10, 2, 6, 7, 5, 8, 14};
    const auto doubled = [](unsigned element) { return element << 1 ^ (element & 8 ? 0x13 : 0); };
    Elements mixed{};
    for (std::size_t i = 0; i < 64; i += 2) {
        mixed[i + 1] = sbox[constant[i + 1]] ^ doubled(sbox[constant[i]]);
        mixed[i] = sbox[constant[i]] ^ doubled(mixed[i + 1]);
    }
    Elements permuted{};
    for (std::size_t i = 0; i < 16; ++i) {
        permuted[2 * i] = mixed[4 * i];
        permuted[2 * i + 1] = mixed[4 * i + 3];
        permuted[2 * i + 32] = mixed[4 * i + 2];
        permuted[2 * i + 33] = mixed[4 * i + 1];
    }
    return permuted;
}

// The bit-sliced form leaves the even elements in place, where P8 would rotate the 7-bit number of their
// pair. So each bit of a constant goes to the place that its element has in that round.
constexpr RoundConstant sliced(const Elements& constant, std::size_t round) {
    RoundConstant slices{};
    for (std::size_t element = 0; element < 256; ++element) {
        const std::uint64_t bit = constant[element / 4] >> (3 - element % 4) & 1;
        const std::size_t shifted = element / 2 << round % 7;
        const std::size_t place = (shifted | shifted >> 7) % 128;
        slices[2 * (element % 2) + place / 64] |= bit << (63 - place % 64);
    }
    return slices;
}

constexpr auto round_constants = [] {
    constexpr Words64<4> fraction_of_root_2{0x6a09e667f3bcc908, 0xb2fb1366ea957d3e, 0x3adec17512775099,
                                            0xda2f590b0667322a};
    Elements constant{};
    for (std::size_t i = 0; i < 64; ++i) constant[i] = fraction_of_root_2[i / 16] >> (60 - 4 * (i % 16)) & 15;
    std::array<RoundConstant, rounds> constants{};
    for (std::size_t round = 0; round < rounds; ++round) {
        constants[round] = sliced(constant, round);
        constant = next_constant(constant);
    }
    return constants;
}();

// Each bit of `choice` selects S0 or S1 for one element.
constexpr void substitute(std::uint64_t& x0, std::uint64_t& x1, std::uint64_t& x2, std::uint64_t& x3,
                          std::uint64_t choice) {
    x3 = ~x3;
    x0 ^= choice & ~x2;
    const std::uint64_t saved = choice ^ (x0 & x1);
    x0 ^= x2 & x3;
    x3 ^= ~x1 & x2;
    x1 ^= x0 & x2;
    x2 ^= x0 & ~x3;
    x0 ^= x1 | x3;
    x3 ^= x1 & x2;
    x1 ^= saved & x0;
    x2 ^= saved;
}

// Half of L: adds twice the elements that start at state[from] to those that start at state[to].
constexpr void add_doubled(State& state, std::size_t to, std::size_t from) {
    state[to] ^= state[from + 4];
    state[to + 4] ^= state[from + 8];
    state[to + 8] ^= state[from + 12] ^ state[from];
    state[to + 12] ^= state[from];
}

// Omega: exchanges neighbouring groups of 2^level bits in one 128-bit word.
constexpr void swap_groups(std::uint64_t& high, std::uint64_t& low, std::size_t level) {
    constexpr Words64<6> masks{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                               0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
    if (level == masks.size()) {
        std::swap(high, low);
        return;
    }
    const std::uint64_t mask = masks[level];
    const int width = 1 << level;
    high = (high & mask) << width | (high >> width & mask);
    low = (low & mask) << width | (low >> width & mask);
}

// F8.
constexpr State compress(State state, const Words64<8>& block) {
    for (std::size_t i = 0; i < 8; ++i) state[i] ^= block[i];
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < 4; ++i)
            substitute(state[i], state[i + 4], state[i + 8], state[i + 12], round_constants[round][i]);
        for (std::size_t half = 0; half < 2; ++half) {
            add_doubled(state, half + 2, half);
            add_doubled(state, half, half + 2);
        }
        for (std::size_t i = 2; i < 16; i += 4) swap_groups(state[i], state[i + 1], round % 7);
    }
    for (std::size_t i = 0; i < 8; ++i) state[i + 8] ^= block[i];
    return state;
}

// The state starts with the digest's size in its first two bytes.
constexpr State initial_value = compress({std::uint64_t{512} << 48}, {});

}  // namespace

Hash512 jh512(Message message) {
    auto padded = pad(message, {.block_size = block_size, .at_least = block_size});
    end_with(padded, 8 * message.size(), std::endian::big);

    State state = initial_value;
    for (std::size_t offset = 0; offset < padded.size(); offset += block_size) {
        state = compress(state, load_big<Words64<8>>(padded, offset));
    }
    return store_big<Hash512>(state, 8);
}

}  // namespace lodeminer::sph
