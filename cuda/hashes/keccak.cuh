#pragma once

#include "cuda/hashes/hash.cuh"

// Keccak as submitted to the SHA-3 competition: its padding starts with 0x01, where SHA-3's starts with 0x06.
namespace lodeminer::cuda {
namespace keccak {

constexpr int rounds = 24;

// Lane (x, y) is at x + 5y.
using State = Words64<25>;

constexpr Words64<rounds> make_round_constants() {
    Words64<rounds> constants{};
    u32 shift_register = 1;
    for (u64& constant : constants) {
        for (u32 j = 0; j < 7; ++j) {
            constant |= u64{shift_register & 1} << ((1 << j) - 1);
            shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
        }
    }
    return constants;
}

constexpr Words64<rounds> host_round_constants = make_round_constants();
__constant__ const Words64<rounds> device_round_constants = make_round_constants();

HOST_DEVICE u64 round_constant(int round) {
#ifdef __CUDA_ARCH__
    return device_round_constants[round];
#else
    return host_round_constants[round];
#endif
}

// Where pi sends a lane.
constexpr int destination_of(int lane) {
    const int x = lane % 5;
    const int y = lane / 5;
    return y + 5 * ((2 * x + 3 * y) % 5);
}

// How far rho rotates a lane: by the triangular numbers, along pi's one long cycle.
constexpr int rotation_of(int lane) {
    int at = 1;
    for (int t = 1; t < 25; ++t, at = destination_of(at)) {
        if (at == lane) return t * (t + 1) / 2 % 64;
    }
    return 0;
}

template <int Table>
HOST_DEVICE u64 gate64(u64 a, u64 b, u64 c) {
    return join_halves(gate<Table>(low_half(a), low_half(b), low_half(c)),
                       gate<Table>(high_half(a), high_half(b), high_half(c)));
}

// How lanes are held: here with their bits in order.
struct PlainLanes {
    template <int Bits>
    HOST_DEVICE static u64 rotate(u64 lane) {
        return rotl64<Bits>(lane);
    }
};

// theta, rho and pi. `Rho` may rotate the same lanes by other means.
template <class Lanes, class Rho = Lanes>
HOST_DEVICE State linear_steps(const State& a) {
    constexpr int sum = gate_a ^ gate_b ^ gate_c;
    Words64<5> parity;
    unrolled<5>([&](auto x) {
        parity[x] = gate64<sum>(gate64<sum>(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
    });
    State b;
    unrolled<25>([&](auto lane) {
        const u64 theta =
            gate64<sum>(a[lane], parity[(lane + 4) % 5], Lanes::template rotate<1>(parity[(lane + 1) % 5]));
        b[destination_of(lane)] = Rho::template rotate<rotation_of(lane)>(theta);
    });
    return b;
}

HOST_DEVICE State chi_and_iota(const State& b, u64 constant) {
    constexpr int chi = gate_a ^ (~gate_b & gate_c);
    State a;
    unrolled<25>([&](auto lane) {
        constexpr int row = lane / 5 * 5;
        a[lane] = gate64<chi>(b[lane], b[row + (lane + 1) % 5], b[row + (lane + 2) % 5]);
    });
    a[0] ^= constant;
    return a;
}

// Keccak-f[1600].
HOST_DEVICE void permute(State& state) {
#pragma unroll 1
    for (int round = 0; round < rounds; ++round)
        state = chi_and_iota(linear_steps<PlainLanes>(state), round_constant(round));
}

// The sponge with an output of `Bits`, for messages of whole lanes.
template <int Bits>
struct Sponge {
    static constexpr int rate = 25 - 2 * Bits / 64;  // in lanes

    State state{};

    template <std::size_t Count>
    HOST_DEVICE void add_first_block(const Words<Count>& message) {
        unrolled<rate>([&](auto i) { state[i] ^= word64(message, i); });
    }

    // What is left of the message after whole blocks, and the padding.
    template <std::size_t Count>
    HOST_DEVICE void add_last_block(const Words<Count>& message) {
        constexpr int rest = Count / 2 % rate;
        unrolled<rest>([&](auto i) { state[i] ^= word64(message, Count / 2 - rest + i); });
        state[rest] ^= 1;
        state[rate - 1] ^= u64{1} << 63;
    }

    HOST_DEVICE Value output() const {
        Value value{};
        unrolled<Bits / 64>([&](auto i) { set_word64(value, i, state[i]); });
        return value;
    }

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        static_assert(Count / 2 < rate);
        Sponge sponge;
        sponge.add_last_block(message);
        permute(sponge.state);
        return sponge.output();
    }
};

}  // namespace keccak

struct Keccak256 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        return keccak::Sponge<256>::hash(message);
    }
};

struct Keccak512 {
    using Sponge = keccak::Sponge<512>;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        return Sponge::hash(message);
    }

    static Midstate midstate(const HeaderWords& header) {
        return as_words<Midstate>(absorb_first_block(header));
    }

    DEVICE static Value resume(const PreparedHeader& header, u32 nonce) {
        return finish(first_words64<25>(header.midstate), header, nonce);
    }

    HOST_DEVICE static keccak::State absorb_first_block(const HeaderWords& header) {
        Sponge sponge;
        sponge.add_first_block(header.words);
        keccak::permute(sponge.state);
        return sponge.state;
    }

    DEVICE static Value finish(const keccak::State& midstate, const HeaderWords& header, u32 nonce) {
        Sponge sponge{midstate};
        sponge.add_last_block(header.with_nonce(nonce));
        keccak::permute(sponge.state);
        return sponge.output();
    }
};

}  // namespace lodeminer::cuda
