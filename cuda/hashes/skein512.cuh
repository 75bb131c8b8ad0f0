#pragma once

#include "cuda/hashes/hash.cuh"
#include "cuda/rotations.cuh"

// Skein-512-512, version 1.3, and its block cipher Threefish-512.
namespace lodeminer::cuda {
namespace skein {

using Block = Words64<8>;

// UBI's tweak: the bytes absorbed so far, and what kind of block this is.
struct Tweak {
    static constexpr u64 message = u64{48} << 56;
    static constexpr u64 output = u64{63} << 56;
    static constexpr u64 first = u64{1} << 62;
    static constexpr u64 last = u64{1} << 63;

    u64 position;
    u64 flags;
};

constexpr Tweak only_block_tweak(u64 bytes = 64) {
    return {bytes, Tweak::message | Tweak::first | Tweak::last};
}
constexpr Tweak header_tail_tweak() { return {Header::plain_size, Tweak::message | Tweak::last}; }
constexpr Tweak output_tweak() { return {8, Tweak::output | Tweak::first | Tweak::last}; }

// The chaining value after the configuration block.
constexpr Block initial_value() {
    return {0x4903adff749c51ce, 0x0d95de399746df03, 0x8fd1934127c79bce, 0x9a255629ff352cb1,
            0x5db62599df6ca7b0, 0xeabe394ca9d5c3f4, 0x991112c71a75b523, 0xae18a40b660fcc33};
}

// The next round adds to the even words again, and the integer unit adds three terms at the price of two.
template <Units Where>
HOST_DEVICE void add_subkey(Block& state, const Block& subkey) {
    unrolled<8>(
        [&](auto i) { state[i] = i % 2 == 0 ? state[i] + subkey[i] : add_on<Where>(state[i], subkey[i]); });
}

// Yields Threefish's 19 subkeys in turn. It rotates its words rather than index them, so that they stay in
// registers inside a loop.
template <Units Where = Units::with_multiplier>
class KeySchedule {
public:
    HOST_DEVICE KeySchedule(const Block& key, Tweak tweak)
        : tweak_{tweak.position, tweak.flags, tweak.position ^ tweak.flags} {
        key_[8] = 0x1bd11bdaa9fc1a22;
        unrolled<8>([&](auto i) {
            key_[i] = key[i];
            key_[8] ^= key[i];
        });
        tweaked_ = key_[5] + tweak_[0];
    }

    HOST_DEVICE Block next() {
        const Words64<9> k = key_;
        const Words64<3> t = tweak_;
        key_ = {k[1], k[2], k[3], k[4], k[5], k[6], k[7], k[8], k[0]};
        tweak_ = {t[1], t[2], t[0]};
        const u64 word5 = tweaked_;
        tweaked_ = add_on<Where>(k[6], t[1]);
        return {k[0], k[1], k[2], k[3], k[4], word5, tweaked_, k[7] + number_++};
    }

private:
    Words64<9> key_;
    Words64<3> tweak_;
    u64 tweaked_;  // one subkey's word 6 is the next one's word 5
    u32 number_ = 0;
};

constexpr int rotation_of(int round, int pair) {
    constexpr std::array<std::array<int, 4>, 8> rotations{{{46, 36, 19, 37},
                                                           {33, 27, 14, 42},
                                                           {17, 49, 36, 39},
                                                           {44, 9, 54, 56},
                                                           {39, 30, 34, 24},
                                                           {13, 50, 10, 17},
                                                           {25, 29, 39, 43},
                                                           {8, 35, 56, 22}}};
    return rotations[round][pair];
}

// Only every other pair may rotate on doubles, which keeps the units in balance.
template <Units Where, int Round>
HOST_DEVICE void mix_and_permute(Block& v) {
    unrolled<4>([&](auto pair) {
        constexpr int bits = rotation_of(Round, pair);
        u64& left = v[2 * pair];
        u64& right = v[2 * pair + 1];
        left = Round % 4 == 0 ? left + right : add_on<Where>(left, right);
        right = rotl64_xor<pair % 2 == 0 ? Where : Units::with_multiplier, bits>(right, left);
    });
    v = {v[2], v[1], v[4], v[7], v[6], v[5], v[0], v[3]};
}

constexpr int passes = 9;  // of eight rounds

// Threefish-512.
template <Units Where, int Unroll = 1, class Schedule>
HOST_DEVICE Block encrypt(Block state, Schedule subkeys) {
#pragma unroll Unroll
    for (int pass = 0; pass < passes; ++pass) {
        unrolled<8>([&](auto round) {
            if constexpr (round % 4 == 0) add_subkey<Where>(state, subkeys.next());
            mix_and_permute<Where, round>(state);
        });
    }
    add_subkey<Where>(state, subkeys.next());
    return state;
}

// One step of UBI, under the key and tweak that `subkeys` come from.
template <Units Where = Units::with_multiplier, int Unroll = 1, class Schedule>
HOST_DEVICE Block absorb(const Block& message, const Schedule& subkeys) {
    Block chained = encrypt<Where, Unroll>(message, subkeys);
    unrolled<8>([&](auto i) { chained[i] ^= message[i]; });
    return chained;
}

// Absorbs a message's last block and makes the output, with one copy of Threefish for both.
DEVICE Block finish(Block chained, Tweak tweak, Block block) {
#pragma unroll 1
    for (int step = 0; step < 2; ++step) {
        chained = absorb(block, KeySchedule{chained, tweak});
        tweak = output_tweak();
        block = {};
    }
    return chained;
}

// A header's second block.
HOST_DEVICE Block header_tail(const HeaderWords& header, u32 nonce) {
    return {word64(header.words, 8), join_halves(header.words[18], nonce)};
}

inline Block absorb_first_block(const HeaderWords& header) {
    return absorb(first_words64<8>(header.words),
                  KeySchedule{initial_value(), {64, Tweak::message | Tweak::first}});
}

}  // namespace skein

struct Skein512 {
    template <std::size_t Count>
    DEVICE static Value hash(const Words<Count>& message) {
        using namespace skein;
        Block block{};
        unrolled<Count / 2>([&](auto i) { block[i] = word64(message, i); });
        return as_words(finish(initial_value(), only_block_tweak(4 * Count), block));
    }

    static Midstate midstate(const HeaderWords& header) {
        return as_words<Midstate>(skein::absorb_first_block(header));
    }

    DEVICE static Value resume(const PreparedHeader& header, u32 nonce) {
        using namespace skein;
        return as_words(
            finish(first_words64<8>(header.midstate), header_tail_tweak(), header_tail(header, nonce)));
    }
};

}  // namespace lodeminer::cuda
