#pragma once

#include "cuda/hashes/blake512.cuh"

// Lyra2's sponge in two forms. One thread holds all of it for the rounds before and after the matrix. In
// between, four lanes share it, because there is room for so few matrices.
namespace lodeminer::cuda::lyra2 {

// BLAKE2b's G, without a message.
DEVICE void mix(u64& a, u64& b, u64& c, u64& d) {
    a = add_on_multiplier(a, b);
    d = rotr64<32>(d ^ a);
    c = add_on_multiplier(c, d);
    b = rotr64<24>(b ^ c);
    a = add_on_multiplier(a, b);
    d = rotr64<16>(d ^ a);
    c = add_on_multiplier(c, d);
    b = rotr64<63>(b ^ c);
}

// Column i holds words i, 4 + i, 8 + i and 12 + i of the state.
struct alignas(16) Column {
    u64 a, b, c, d;
};

using State = std::array<Column, 4>;
using Half = Words64<4>;  // an input or an output

DEVICE void permute(State& x, int rounds) {
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        unrolled<4>([&](auto i) { mix(x[i].a, x[i].b, x[i].c, x[i].d); });
        unrolled<4>([&](auto i) { mix(x[i].a, x[(i + 1) % 4].b, x[(i + 2) % 4].c, x[(i + 3) % 4].d); });
    }
}

// The input is both password and salt. The second block, meant to hold the parameters, is all zero in the
// consensus code, so two permutations of 12 rounds follow each other.
DEVICE State absorb(const Half& input) {
    State state;
    unrolled<4>([&](auto i) {
        constexpr u64 c = blake::initial_value(i);
        constexpr u64 d = blake::initial_value(4 + i);
        state[i] = {input[i], input[i], c, d};
    });
    permute(state, 24);
    return state;
}

DEVICE Half squeeze(State state) {
    permute(state, 12);
    return {state[0].a, state[1].a, state[2].a, state[3].a};
}

// The four lanes of a quad hold a column of the state each.
constexpr u32 quad_size = 4;

// A lane's share of a matrix cell, or of the state's first 12 words.
struct Cell {
    u64 a, b, c;
};

DEVICE Cell operator^(const Cell& x, const Cell& y) { return {x.a ^ y.a, x.b ^ y.b, x.c ^ y.c}; }

DEVICE Cell operator+(const Cell& x, const Cell& y) {
    return {add_on_multiplier(x.a, y.a), add_on_multiplier(x.b, y.b), add_on_multiplier(x.c, y.c)};
}

// All lanes of a warp call each function together.
class QuadSponge {
public:
    DEVICE explicit QuadSponge(const Column& column) : x_(column) {}

    DEVICE const Column& column() const { return x_; }
    DEVICE Cell rate() const { return {x_.a, x_.b, x_.c}; }
    DEVICE u32 first_word() const { return __shfl_sync(whole_warp, low_half(x_.a), 0, quad_size); }

    DEVICE void absorb(const Cell& cell) { x_ = {x_.a ^ cell.a, x_.b ^ cell.b, x_.c ^ cell.c, x_.d}; }

    // The diagonals gather around b, the last word to be ready, so that the others travel in the meantime.
    DEVICE void round() {
        mix(x_.a, x_.b, x_.c, x_.d);
        x_ = {from_lane<-1>(x_.a), x_.b, from_lane<1>(x_.c), from_lane<2>(x_.d)};
        mix(x_.a, x_.b, x_.c, x_.d);
        left_a_ = x_.a;
        x_ = {from_lane<1>(x_.a), x_.b, from_lane<-1>(x_.c), from_lane<2>(x_.d)};
    }

    // After a round: the rate, rotated by one word.
    DEVICE Cell rotated_rate() const {
        const Cell left{left_a_, from_lane<-1>(x_.b), from_lane<-1>(x_.c)};
        const bool first = threadIdx.x % quad_size == 0;
        return {first ? left.c : left.a, first ? left.a : left.b, first ? left.b : left.c};
    }

private:
    template <int Offset>
    DEVICE static u64 from_lane(u64 word) {
        return __shfl_sync(whole_warp, word, static_cast<int>(threadIdx.x) + Offset, quad_size);
    }

    Column x_;
    u64 left_a_ = 0;  // the left neighbour's, kept from the diagonal step
};

}  // namespace lodeminer::cuda::lyra2
