// CubeHash16/32-512, from the specification for round 2 of the SHA-3 competition.

#include "sph/words.hpp"

namespace lodeminer::sph {
namespace {

constexpr std::uint32_t block_size = 32;
constexpr std::uint32_t rounds_per_block = 16;
constexpr std::uint32_t outer_rounds = 10 * rounds_per_block;

struct State {
    Words32<16> a;
    Words32<16> b;
};

// A swap exchanges the words whose indices differ in the bit given.
template <int Rotation, std::size_t SwapA, std::size_t SwapB>
constexpr State half_round(const State& state) {
    State next{};
    for (std::size_t i = 0; i < 16; ++i) {
        const std::uint32_t sum = state.a[i] + state.b[i];
        next.a[i] = std::rotl(state.a[i ^ SwapA], Rotation) ^ sum;
        next.b[i ^ SwapB] = sum;
    }
    return next;
}

constexpr State run_rounds(State state, std::uint32_t rounds) {
    for (std::uint32_t round = 0; round < rounds; ++round)
        state = half_round<11, 4, 1>(half_round<7, 8, 2>(state));
    return state;
}

constexpr State initial_value =
    run_rounds({.a = {sizeof(Hash512), block_size, rounds_per_block}, .b = {}}, outer_rounds);

}  // namespace

Hash512 cubehash512(Message message) {
    const auto padded = pad(message, {.block_size = block_size});
    State state = initial_value;
    for (std::size_t offset = 0; offset < padded.size(); offset += block_size) {
        const auto block = load_little<Words32<8>>(padded, offset);
        for (std::size_t i = 0; i < block.size(); ++i) state.a[i] ^= block[i];
        state = run_rounds(state, rounds_per_block);
    }
    state.b[15] ^= 1;
    return store_little<Hash512>(run_rounds(state, outer_rounds).a);
}

}  // namespace lodeminer::sph
