#pragma once

#include "cuda/hashes/hash.cuh"

// CubeHash16/32-512, with 160 rounds at each end.
namespace lodeminer::cuda {
namespace cubehash {

struct State {
    Words<16> a;
    Words<16> b;
};

constexpr u32 closing_blocks = 10;  // 160 rounds, as blocks of 16

template <int Rotation, int SwapA, int SwapB>
HOST_DEVICE constexpr void half_round(State& state) {
    const State old = state;
    unrolled<16>([&](auto i) {
        const u32 sum = add_on_multiplier(old.a[i], old.b[i]);
        state.a[i] = rotl32<Rotation>(old.a[i ^ SwapA]) ^ sum;
        state.b[i ^ SwapB] = sum;
    });
}

// The swaps undo themselves after two rounds, so that no word moves between registers.
HOST_DEVICE constexpr void sixteen_rounds(State& state) {
#pragma unroll 1
    for (int turn = 0; turn < 4; ++turn) {
        unrolled<4>([&](auto) {
            half_round<7, 8, 2>(state);
            half_round<11, 4, 1>(state);
        });
    }
}

constexpr State initial_state = [] {
    State state{{64, 32, 16}, {}};
    for (u32 block = 0; block < closing_blocks; ++block) sixteen_rounds(state);
    return state;
}();

// `word_at(block, i)` gives the padded message. One loop serves message and finalization, to keep the code
// small.
template <class WordAt>
DEVICE Value finish(State state, u32 blocks, WordAt word_at) {
#pragma unroll 1
    for (u32 block = 0; block < blocks + closing_blocks; ++block) {
        if (block < blocks) unrolled<8>([&](auto i) { state.a[i] ^= word_at(block, i); });
        if (block == blocks) state.b[15] ^= 1;
        sixteen_rounds(state);
    }
    return state.a;
}

}  // namespace cubehash

struct CubeHash512 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        constexpr u32 whole_blocks = Count / 8;
        constexpr cubehash::State start = cubehash::initial_state;
        return cubehash::finish(start, whole_blocks + 1, [&](u32 block, int i) {
            return block == 0                  ? message[i]
                   : block == whole_blocks - 1 ? message[Count - 8 + i]
                   : i == 0                    ? 0x80
                                               : 0;
        });
    }

    // The state after two blocks.
    static Midstate midstate(const HeaderWords& header) {
        cubehash::State state = cubehash::initial_state;
        for (std::size_t i = 0; i < 16; ++i) {
            state.a[i % 8] ^= header.words[i];
            if (i % 8 == 7) cubehash::sixteen_rounds(state);
        }
        Midstate midstate{};
        std::ranges::copy(state.b, std::ranges::copy(state.a, midstate.begin()).out);
        return midstate;
    }

    // Either length of header ends half-way through a block.
    DEVICE static Value resume(const PreparedHeader& header, u32 nonce) {
        cubehash::State state;
        unrolled<16>([&](auto i) {
            state.a[i] = header.midstate[i];
            state.b[i] = header.midstate[16 + i];
        });
        const u32 blocks = header.extended ? 3 : 1;
        return cubehash::finish(state, blocks, [&](u32 block, int i) -> u32 {
            if (block + 1 == blocks && i >= 4) return i == 4 ? 0x80 : 0;
            const u32 index = 16 + 8 * block + i;
            return index == HeaderWords::nonce_index ? nonce : header.words[index];
        });
    }
};

}  // namespace lodeminer::cuda
