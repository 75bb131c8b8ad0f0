#pragma once

#include <algorithm>

#include "cuda/hashes/hash.cuh"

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

constexpr State initial_words = roots_of_primes<8>(2);
constexpr Words<64> round_constants = roots_of_primes<64>(3);

HOST_DEVICE State initial_state() {
    constexpr State state = initial_words;
    return state;
}

HOST_DEVICE u32 choose(u32 x, u32 y, u32 z) { return (x & y) ^ (~x & z); }
HOST_DEVICE u32 majority(u32 x, u32 y, u32 z) { return (x & y) ^ (x & z) ^ (y & z); }
HOST_DEVICE u32 big_sigma0(u32 x) { return xor3(rotr32<2>(x), rotr32<13>(x), rotr32<22>(x)); }
HOST_DEVICE u32 big_sigma1(u32 x) { return xor3(rotr32<6>(x), rotr32<11>(x), rotr32<25>(x)); }
HOST_DEVICE u32 small_sigma0(u32 x) { return xor3(rotr32<7>(x), rotr32<18>(x), x >> 3); }
HOST_DEVICE u32 small_sigma1(u32 x) { return xor3(rotr32<17>(x), rotr32<19>(x), x >> 10); }

HOST_DEVICE State compress(const State& before, Block w) {
    State state = before;
    unrolled<64>([&](auto t) {
        if constexpr (t >= 16)
            w[t % 16] += small_sigma0(w[(t - 15) % 16]) + w[(t - 7) % 16] + small_sigma1(w[(t - 2) % 16]);
        constexpr u32 constant = round_constants[t];
        const auto [a, b, c, d, e, f, g, h] = state;
        const u32 t1 = h + constant + w[t % 16] + choose(e, f, g) + big_sigma1(e);
        state = {t1 + majority(a, b, c) + big_sigma0(a), a, b, c, d + t1, e, f, g};
    });
    unrolled<8>([&](auto i) { state[i] += before[i]; });
    return state;
}

template <std::size_t Count>
HOST_DEVICE Block first_block(const Words<Count>& message) {
    Block block;
    unrolled<16>([&](auto i) { block[i] = swap_bytes(message[i]); });
    return block;
}

// What is left of the message after whole blocks, and the padding.
template <std::size_t Count>
HOST_DEVICE Block last_block(const Words<Count>& message) {
    constexpr int rest = Count % 16;
    static_assert(rest < 14, "the length must fit");
    Block block{};
    unrolled<rest>([&](auto i) { block[i] = swap_bytes(message[Count - rest + i]); });
    block[rest] = 0x80000000;
    block[15] = 32 * Count;
    return block;
}

HOST_DEVICE Value value_of(const State& state) {
    Value value{};
    unrolled<8>([&](auto i) { value[i] = swap_bytes(state[i]); });
    return value;
}

}  // namespace sha256

struct Sha256 {
    static constexpr Stage stage = Stage::sha256;

    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        using namespace sha256;
        static_assert(Count < 32);
        State state = initial_state();
        if constexpr (Count >= 16) state = compress(state, first_block(message));
        return value_of(compress(state, last_block(message)));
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
