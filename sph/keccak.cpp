// Keccak, from "The Keccak reference", version 3.0.

#include <utility>

#include "sph/words.hpp"

namespace lodeminer::sph {
namespace {

// Lane (x, y) is word x + 5 y.
using State = Words64<25>;

constexpr std::size_t lane(std::size_t x, std::size_t y) { return x % 5 + 5 * (y % 5); }

// The output of the shift register x^8 + x^6 + x^5 + x^4 + 1, seven bits to a round.
constexpr auto round_constants = [] {
    Words64<24> constants{};
    std::uint64_t shift_register = 1;
    for (std::uint64_t& constant : constants) {
        for (int j = 0; j < 7; ++j) {
            constant |= (shift_register & 1) << ((1 << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register & 0x80 ? 0x171 : 0);
        }
    }
    return constants;
}();

constexpr auto rotations = [] {
    std::array<int, 25> offsets{};
    std::size_t x = 1;
    std::size_t y = 0;
    for (int t = 0; t < 24; ++t) {
        offsets[lane(x, y)] = (t + 1) * (t + 2) / 2 % 64;
        x = std::exchange(y, (2 * x + 3 * y) % 5);
    }
    return offsets;
}();

inline void theta(State& state) {
    Words64<5> parity{};
    for (std::size_t y = 0; y < 5; ++y) {
        for (std::size_t x = 0; x < 5; ++x) parity[x] ^= state[lane(x, y)];
    }
    for (std::size_t y = 0; y < 5; ++y) {
        for (std::size_t x = 0; x < 5; ++x)
            state[lane(x, y)] ^= parity[(x + 4) % 5] ^ std::rotl(parity[(x + 1) % 5], 1);
    }
}

inline State rho_and_pi(const State& state) {
    State moved;
    for (std::size_t y = 0; y < 5; ++y) {
        for (std::size_t x = 0; x < 5; ++x)
            moved[lane(y, 2 * x + 3 * y)] = std::rotl(state[lane(x, y)], rotations[lane(x, y)]);
    }
    return moved;
}

inline State chi(const State& state) {
    State next;
    for (std::size_t y = 0; y < 5; ++y) {
        for (std::size_t x = 0; x < 5; ++x)
            next[lane(x, y)] = state[lane(x, y)] ^ (~state[lane(x + 1, y)] & state[lane(x + 2, y)]);
    }
    return next;
}

State permute(State state) {
    for (const std::uint64_t constant : round_constants) {
        theta(state);
        state = chi(rho_and_pi(state));
        state[0] ^= constant;
    }
    return state;
}

template <typename Hash>
Hash sponge(Message message) {
    constexpr std::size_t rate = sizeof(State) - 2 * sizeof(Hash);
    auto padded = pad(message, {.block_size = rate, .marker = 0x01});
    padded.back() |= 0x80;

    State state{};
    for (std::size_t offset = 0; offset < padded.size(); offset += rate) {
        const auto block = load_little<Words64<rate / 8>>(padded, offset);
        for (std::size_t i = 0; i < block.size(); ++i) state[i] ^= block[i];
        state = permute(state);
    }
    return store_little<Hash>(state);
}

}  // namespace

Hash256 keccak256(Message message) { return sponge<Hash256>(message); }

Hash512 keccak512(Message message) { return sponge<Hash512>(message); }

}  // namespace lodeminer::sph
