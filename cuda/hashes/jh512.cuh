#pragma once

#include "cuda/hashes/hash.cuh"
#include "cuda/hashes/jh_constants.hpp"

// JH-512 in its specification's bit-sliced form.
namespace lodeminer::cuda {
namespace jh {

// Eight rows of 128 bits. The even rows hold the four bits of the even elements, the odd rows those of the
// odd.
using State = Words<32>;
using Constants = std::array<RoundConstant, rounds>;
// One bit each of 32 elements, the most significant first. A fifth word is still to be xored onto word 1: the
// S-box leaves that to the linear layer, whose gates have an input to spare.
using Slices = Words<5>;

constexpr Constants host_constants = sliced_constants();
__constant__ const Constants device_constants = host_constants;

// S0 where `choice` is clear and S1 where it is set, in gates that a computer search found. On an H200
// they gain zr5 2% and tribus 2.5% over the specification's, and cost phi 1.4%.
HOST_DEVICE constexpr void substitute(Slices& x, u32 choice) {
    const u32 p = gate<0xde>(choice, x[2], x[0]);
    const u32 q = gate<0x87>(p, x[3], x[2]);
    const u32 r = gate<0xb8>(x[3], x[2], x[0]);
    const u32 s = gate<0x9a>(r, x[3], x[1]);
    const u32 t = gate<0xde>(s, q, x[3]);
    const u32 top = gate<0xd2>(q, s, r);
    x = {top, choose_bits(top, choice, x[2]), gate<0x6b>(t, p, choice), gate<0x35>(t, r, x[2]), s};
}

// sum += 2 * x in GF(16). Twice over, that is the linear layer.
HOST_DEVICE constexpr void add_doubled(Slices& sum, const Slices& x) {
    sum = {xor3(sum[0], x[1], x[4]), xor3(sum[1], sum[4], x[2]), xor3(sum[2], x[3], x[0]), sum[3] ^ x[0]};
}

HOST_DEVICE constexpr void substitute_and_mix(State& state, const RoundConstant& constant) {
    unrolled<4>([&](auto word) {
        Slices even{state[word], state[8 + word], state[16 + word], state[24 + word]};
        Slices odd{state[4 + word], state[12 + word], state[20 + word], state[28 + word]};
        substitute(even, constant[0][word]);
        substitute(odd, constant[1][word]);
        add_doubled(odd, even);
        add_doubled(even, odd);
        unrolled<4>([&](auto bit) {
            state[8 * bit + word] = even[bit];
            state[8 * bit + 4 + word] = odd[bit];
        });
    });
}

// Swaps neighbouring groups of bits in the odd rows.
template <int Bits>
HOST_DEVICE constexpr void swap_groups(State& state) {
    const State old = state;
    unrolled<16>([&](auto i) {
        constexpr int at = i / 4 * 8 + 4 + i % 4;
        if constexpr (Bits < 8) {
            constexpr u32 lower_groups = 0xffffffff / ((1U << Bits) + 1);
            state[at] = gate<(gate_a & gate_c) | (gate_b & ~gate_c)>(old[at] >> Bits, old[at] * (1U << Bits),
                                                                     lower_groups);
        } else if constexpr (Bits < 32) {
            state[at] = pick_bytes(old[at], 0, Bits == 8 ? 0x2301 : 0x1032);
        } else {
            state[at] = old[at ^ Bits / 32];
        }
    });
}

// E8. A loop of one round would be a third of the size, but its branches cost zr5 1.5% and nist5 3% on an
// H200.
HOST_DEVICE constexpr void permute(State& state, const Constants& constants) {
#pragma unroll 1
    for (int first = 0; first < rounds; first += 7) {
        unrolled<7>([&](auto step) {
            substitute_and_mix(state, constants[first + step]);
            swap_groups<1 << step>(state);
        });
    }
}

constexpr State initial_state = [] {
    State state{0x0002};  // 512, big-endian in two bytes
    permute(state, host_constants);
    return state;
}();

// Compresses `block`, and then a block of padding that starts with `padding` and ends in the message's
// length. One loop serves both, to keep the code small.
DEVICE Value finish(State state, Value block, u32 padding, u32 message_bits) {
#pragma unroll 1
    for (int turn = 0; turn < 2; ++turn) {
        unrolled<16>([&](auto i) { state[i] ^= block[i]; });
        permute(state, device_constants);
        unrolled<16>([&](auto i) { state[16 + i] ^= block[i]; });
        block = {padding};
        block[15] = swap_bytes(message_bits);
    }
    unrolled<16>([&](auto i) { block[i] = state[16 + i]; });
    return block;
}

}  // namespace jh

struct Jh512 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        constexpr jh::State start = jh::initial_state;
        Value block{};
        unrolled<Count>([&](auto i) { block[i] = message[i]; });
        if constexpr (Count < 16) block[Count] = 0x80;
        return jh::finish(start, block, Count < 16 ? 0 : 0x80, 32 * Count);
    }

    // The state after the first block.
    static Midstate midstate(const HeaderWords& header) {
        jh::State state = jh::initial_state;
        for (std::size_t i = 0; i < 16; ++i) state[i] ^= header.words[i];
        jh::permute(state, jh::host_constants);
        for (std::size_t i = 0; i < 16; ++i) state[16 + i] ^= header.words[i];
        Midstate midstate{};
        std::ranges::copy(state, midstate.begin());
        return midstate;
    }

    DEVICE static Value resume(const PreparedHeader& header, u32 nonce) {
        jh::State state;
        unrolled<32>([&](auto i) { state[i] = header.midstate[i]; });
        return jh::finish(state, {header.words[16], header.words[17], header.words[18], nonce, 0x80}, 0, 640);
    }
};

}  // namespace lodeminer::cuda
