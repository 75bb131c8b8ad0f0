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

DEVICE void permute(State& x, int rounds) {
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        unrolled<4>([&](auto i) { mix(x[i].a, x[i].b, x[i].c, x[i].d); });
        unrolled<4>([&](auto i) { mix(x[i].a, x[(i + 1) % 4].b, x[(i + 2) % 4].c, x[(i + 3) % 4].d); });
    }
}

// The input, one half of a value, is both password and salt. The second block, meant to hold the parameters,
// is all zero in the consensus code, so two permutations of 12 rounds follow each other.
DEVICE State absorb(const Value& value, int half) {
    State state;
    unrolled<4>([&](auto i) {
        constexpr u64 c = blake::initial_value(i);
        constexpr u64 d = blake::initial_value(4 + i);
        const u64 input = word64(value, 4 * half + i);
        state[i] = {input, input, c, d};
    });
    permute(state, 24);
    return state;
}

DEVICE void squeeze(State state, Value& value, int half) {
    permute(state, 12);
    unrolled<4>([&](auto i) { set_word64(value, 4 * half + i, state[i].a); });
}

// The four lanes of a quad hold a column of the state each.
constexpr u32 quad_size = 4;

// A lane's share of a matrix cell, or of the state's first 12 words: three words, kept as halves so that the
// compiler need not pair their registers.
struct Cell : Words<6> {
    DEVICE static Cell of(u64 a, u64 b, u64 c) {
        return {{low_half(a), high_half(a), low_half(b), high_half(b), low_half(c), high_half(c)}};
    }

    DEVICE u64 word(int index) const { return word64(*this, index); }
};

DEVICE Cell operator^(Cell x, const Cell& y) {
    unrolled<6>([&](auto i) { x[i] ^= y[i]; });
    return x;
}

DEVICE Cell select(bool condition, const Cell& set, Cell clear) {
    unrolled<6>([&](auto i) { clear[i] = cuda::select(condition, set[i], clear[i]); });
    return clear;
}

DEVICE Cell operator+(Cell x, const Cell& y) {
    unrolled<3>([&](auto i) { set_word64(x, i, add_on_multiplier(x.word(i), y.word(i))); });
    return x;
}

// All lanes of a warp call each function together.
class QuadSponge {
public:
    DEVICE explicit QuadSponge(const Column& column) : x_(column) {}

    DEVICE const Column& column() const { return x_; }
    DEVICE Cell rate() const { return Cell::of(x_.a, x_.b, x_.c); }
    DEVICE u32 first_word() const { return __shfl_sync(whole_warp, low_half(x_.a), 0, quad_size); }

    DEVICE void absorb(const Cell& cell) {
        const Cell sum = rate() ^ cell;
        x_ = {sum.word(0), sum.word(1), sum.word(2), x_.d};
    }

    // The diagonals gather around b, the last word to be ready, so that the others travel in the meantime.
    DEVICE void round() {
        mix(x_.a, x_.b, x_.c, x_.d);
        x_ = {from_lane<-1>(x_.a), x_.b, from_lane<1>(x_.c), from_lane<2>(x_.d)};
        mix(x_.a, x_.b, x_.c, x_.d);
        diagonal_ = x_;
        x_ = {from_lane<1>(x_.a), x_.b, from_lane<-1>(x_.c), from_lane<2>(x_.d)};
    }

    // After a round: the rate, rotated by one word. Words 0, 4 and 8 get words 11, 3 and 7.
    DEVICE Cell rotated_rate() const {
        const Cell left = Cell::of(diagonal_.a, from_lane<-1>(diagonal_.b), from_lane<2>(diagonal_.c));
        const bool first_lane = threadIdx.x % quad_size == 0;
        Cell rotated;
        unrolled<6>([&](auto i) { rotated[i] = first_lane ? left[(i + 4) % 6] : left[i]; });
        return rotated;
    }

private:
    template <int Offset>
    DEVICE static u64 from_lane(u64 word) {
        const int lane = static_cast<int>(threadIdx.x) + Offset;
        const u32 low = __shfl_sync(whole_warp, low_half(word), lane, quad_size);
        return join_halves(low, __shfl_sync(whole_warp, high_half(word), lane, quad_size));
    }

    Column x_;
    Column diagonal_{};  // the last round's result: the left lane's a, this lane's b and the right lane's c
};

}  // namespace lodeminer::cuda::lyra2
