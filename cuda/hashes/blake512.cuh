#pragma once

#include "cuda/hashes/hash.cuh"

// BLAKE-512 with 16 rounds and no salt, for messages of one block.
namespace lodeminer::cuda {
namespace blake {

constexpr u32 rounds = 16;

constexpr u64 initial_value(int i) {
    return Words64<8>{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                      0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179}[i];
}

constexpr u64 digits_of_pi(int i) {
    return Words64<16>{0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
                       0x452821e638d01377, 0xbe5466cf34e90c6c, 0xc0ac29b7c97c50dd, 0x3f84d5b5b5470917,
                       0x9216d5d98979fb1b, 0xd1310ba698dfb5ac, 0x2ffd72dbd01adfb7, 0xb8e1afed6a267e96,
                       0xba7c9045f12c7f99, 0x24a19947b3916cf7, 0x0801f2e2858efc16, 0x636920d871574e69}[i];
}

// The ten permutations, one hex digit to an entry.
constexpr int sigma(int permutation, int i) {
    constexpr Words64<10> rows{0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                               0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                               0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
    return static_cast<int>(rows[permutation] >> (60 - 4 * i) & 15);
}

// What a round adds to the state: the permuted message, each word xored with its partner's constant.
DEVICE Words64<16> words_for(u32 round, const Words64<16>& message) {
    Words64<16> words;
    branch_on<10>(round < 10 ? round : round - 10, [&](auto permutation) {
        unrolled<16>([&](auto i) {
            constexpr int source = sigma(decltype(permutation)::value, i);
            constexpr u64 constant = digits_of_pi(sigma(decltype(permutation)::value, i ^ 1));
            words[i] = message[source] ^ constant;
        });
    });
    return words;
}

// G number `Index` of a round: the four columns, then the four diagonals.
template <int Index>
DEVICE void mix(Words64<16>& v, const Words64<16>& words) {
    constexpr int slant = Index / 4;
    u64& a = v[Index % 4];
    u64& b = v[4 + (Index + slant) % 4];
    u64& c = v[8 + (Index + 2 * slant) % 4];
    u64& d = v[12 + (Index + 3 * slant) % 4];
    unrolled<2>([&](auto half) {
        a += b + words[2 * Index + half];
        d = rotr64<half == 0 ? 32 : 16>(d ^ a);
        c = add_on_multiplier(c, d);
        b = rotr64<half == 0 ? 25 : 11>(b ^ c);
    });
}

}  // namespace blake

struct Blake512 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& input) {
        constexpr u64 bits = 32 * Count;
        Words64<16> message{};
        unrolled<Count / 2>([&](auto i) {
            message[i] = join_halves(swap_bytes(input[2 * i + 1]), swap_bytes(input[2 * i]));
        });
        message[Count / 2] = u64{1} << 63;
        message[13] = 1;
        message[15] = bits;

        Words64<16> v;
        unrolled<8>([&](auto i) {
            v[i] = blake::initial_value(i);
            v[8 + i] = blake::digits_of_pi(i) ^ (i == 4 || i == 5 ? bits : 0);
        });
        // A loop, because unrolled the rounds are larger than the instruction cache.
#pragma unroll 1
        for (u32 round = 0; round < blake::rounds; ++round) {
            // Or the compiler makes every round's words ahead of the loop, and spills them.
            unrolled<Count / 2>([&](auto i) { pin(message[i]); });
            const Words64<16> words = blake::words_for(round, message);
            unrolled<8>([&](auto i) { blake::mix<i>(v, words); });
        }

        Value digest;
        unrolled<8>([&](auto i) {
            const u64 word = blake::initial_value(i) ^ v[i] ^ v[8 + i];
            digest[2 * i] = swap_bytes(high_half(word));
            digest[2 * i + 1] = swap_bytes(low_half(word));
        });
        return digest;
    }
};

}  // namespace lodeminer::cuda
