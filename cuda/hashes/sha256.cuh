#pragma once

#include <algorithm>

#include "cuda/hashes/hash.cuh"
#include "cuda/rotations.cuh"

// SHA-256, after FIPS 180-4. Inside the namespace, words are big-endian numbers.
namespace lodeminer::cuda {
namespace sha256 {

using State = Words<8>;
using Block = Words<16>;

// The first 32 bits after the point of the square or cube roots of the first primes.
template <std::size_t Count>
constexpr Words<Count> roots_of_primes(int degree) {
    Words<Count> primes{};
    for (u32 found = 0, number = 2; found < Count; ++number) {
        const auto divides = [&](u32 prime) { return number % prime == 0; };
        if (std::none_of(primes.begin(), primes.begin() + found, divides)) primes[found++] = number;
    }
    Words<Count> fractions{};
    std::ranges::transform(primes, fractions.begin(), [&](u32 prime) {
        __uint128_t root = 0;
        for (u64 bit = u64{1} << 35; bit != 0; bit /= 2) {
            const __uint128_t trial = root | bit;
            if (trial * trial * (degree == 3 ? trial : 1) <= __uint128_t{prime} << 32 * degree) root = trial;
        }
        return static_cast<u32>(root);
    });
    return fractions;
}

HOST_DEVICE State initial_state() {
    constexpr State state = roots_of_primes<8>(2);
    return state;
}

constexpr Words<64> host_round_constants = roots_of_primes<64>(3);
__constant__ constexpr Words<64> device_round_constants = host_round_constants;

HOST_DEVICE u32 round_constant(int round) {
#ifdef __CUDA_ARCH__
    return device_round_constants[round];
#else
    return host_round_constants[round];
#endif
}

template <Units Where, int First, int Second, int Third>
HOST_DEVICE u32 big_sigma(u32 x) {
    return rotr32<Where, First>(x) ^ rotr32<Where, Second>(x) ^ rotr32<Where, Third>(x);
}

template <Units Where, int First, int Second, int Shift>
HOST_DEVICE constexpr u32 small_sigma(u32 x) {
    return rotr32<Where, First>(x) ^ rotr32<Where, Second>(x) ^ shift_right<Where, Shift>(x);
}

template <Units Where>
HOST_DEVICE constexpr u32 sum_on(u32 sum, auto... terms) {
    ((sum = add_on<Where>(terms, sum)), ...);
    return sum;
}

// Replaces sixteen words of the message schedule with the next sixteen.
template <Units Where>
HOST_DEVICE constexpr void expand(Block& w) {
    unrolled<16>([&](auto t) {
        const u32 sigma0 = small_sigma<Where, 7, 18, 3>(w[(t + 1) % 16]);
        const u32 sigma1 = small_sigma<Where, 17, 19, 10>(w[(t + 14) % 16]);
        // The integer unit has room for these sums only once shifts have left it (H200: 3% on sha256d).
        if constexpr (Where == Units::with_doubles) {
            w[t] += sigma0 + w[(t + 9) % 16] + sigma1;
        } else {
            w[t] = sum_on<Where>(w[t] + w[(t + 9) % 16], sigma0, sigma1);
        }
    });
}

// `addend` is the round's constant plus its word of the schedule.
template <Units Where>
HOST_DEVICE void apply_round(State& state, u32 addend) {
    constexpr int majority = (gate_a & gate_b) ^ (gate_a & gate_c) ^ (gate_b & gate_c);
    const auto [a, b, c, d, e, f, g, h] = state;
    const u32 t1 = sum_on<Where>(h, addend, choose_bits(e, f, g), big_sigma<Where, 6, 11, 25>(e));
    const u32 next_a = sum_on<Where>(t1, gate<majority>(a, b, c), big_sigma<Where, 2, 13, 22>(a));
    state = {next_a, a, b, c, add_on<Where>(t1, d), e, f, g};
}

HOST_DEVICE State feed_forward(State state, const State& before) {
    unrolled<8>([&](auto i) { state[i] += before[i]; });
    return state;
}

// Four times sixteen rounds. Unrolled, the code is 25 KB, but the compiler can drop the work that constants
// in the block or unread words of the result make needless.
template <Units Where = Units::with_multiplier, int Unroll = 1>
HOST_DEVICE State compress(const State& before, Block w) {
    State state = before;
#pragma unroll Unroll
    for (int first = 0; first < 64; first += 16) {
        unrolled<16>([&](auto t) { apply_round<Where>(state, round_constant(first + t) + w[t]); });
        if (first < 48) expand<Where>(w);
    }
    return feed_forward(state, before);
}

// The block that pads a 64-byte message, with its whole schedule and the round constants added.
__constant__ constexpr Words<64> padding_addends = [] {
    Words<64> addends = host_round_constants;
    Block w{0x80000000};
    w[15] = 512;
    for (int first = 0; first < 64; first += 16, expand<Units::with_multiplier>(w)) {
        for (int t = 0; t < 16; ++t) addends[first + t] += w[t];
    }
    return addends;
}();

// The last eight rounds stand apart, so that the compiler drops those that an unread result makes needless.
template <Units Where = Units::with_multiplier, int Unroll = 1>
DEVICE State compress_padding(const State& before) {
    State state = before;
#pragma unroll Unroll
    for (int first = 0; first < 56; first += 8)
        unrolled<8>([&](auto t) { apply_round<Where>(state, padding_addends[first + t]); });
    unrolled<8>([&](auto t) { apply_round<Where>(state, padding_addends[56 + t]); });
    return feed_forward(state, before);
}

template <std::size_t Count>
HOST_DEVICE Block first_block(const Words<Count>& message) {
    Block block;
    unrolled<16>([&](auto i) { block[i] = swap_bytes(message[i]); });
    return block;
}

// The last block of a message of `bits` that ends in `rest`.
template <std::size_t Count>
HOST_DEVICE Block padded(const Words<Count>& rest, u32 bits) {
    static_assert(Count < 14, "the length must fit");
    Block block{};
    unrolled<Count>([&](auto i) { block[i] = rest[i]; });
    block[Count] = 0x80000000;
    block[15] = bits;
    return block;
}

template <std::size_t Count>
HOST_DEVICE Block last_block(const Words<Count>& message) {
    Words<Count % 16> rest;
    unrolled<Count % 16>([&](auto i) { rest[i] = swap_bytes(message[Count / 16 * 16 + i]); });
    return padded(rest, 32 * Count);
}

HOST_DEVICE Value value_of(const State& state) {
    Value value{};
    unrolled<8>([&](auto i) { value[i] = swap_bytes(state[i]); });
    return value;
}

}  // namespace sha256

struct Sha256 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        using namespace sha256;
        static_assert(Count <= 16);
        if constexpr (Count == 16) {
            return value_of(compress_padding(compress(initial_state(), first_block(message))));
        } else {
            return value_of(compress(initial_state(), last_block(message)));
        }
    }

    static Midstate midstate(const HeaderWords& header) {
        using namespace sha256;
        Midstate state{};
        std::ranges::copy(compress(initial_state(), first_block(header.words)), state.begin());
        return state;
    }

    DEVICE static Value resume(const PreparedHeader& header, u32 nonce) {
        using namespace sha256;
        State state;
        unrolled<8>([&](auto i) { state[i] = header.midstate[i]; });
        return value_of(compress(state, last_block(header.with_nonce(nonce))));
    }
};

}  // namespace lodeminer::cuda
