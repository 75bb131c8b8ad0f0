#pragma once

#include "cuda/searches/whirlpoolx_slices.cuh"

// For two rounds no S-box sees more than one byte of the nonce. The state after them is therefore the sum of
// four terms, one for each byte, which are tabulated for every header.
namespace lodeminer::cuda::whirlpoolx {

constexpr int tabulated_rounds = 2;

// A warp takes a tile at a time: the nonces that differ only in their lowest byte.
constexpr u32 tile_size = 256;

// The terms, as rows of one nonce or as slices of four.
template <u32 Nonces>
class StartTable {
    static constexpr u32 words = 16 * Nonces;
    static constexpr u32 words_per_lane = (words + warp_size - 1) / warp_size;

public:
    using State = Words<words>;
    using Share = Words<words_per_lane>;

    DEVICE void set(u32 byte, u32 value, const State& term) {
        if (byte > 0) {
            upper_[byte - 1][value] = term;
        } else if (value % Nonces == 0) {
            unrolled<words / 4>([&](auto i) {
                lowest_[i][value / Nonces] = {term[4 * i], term[4 * i + 1], term[4 * i + 2], term[4 * i + 3]};
            });
        }
    }

    // This lane's share of the sum of the three terms that a tile has in common.
    DEVICE Share share_of(u32 tile) const {
        Share share{};
        unrolled<3>([&](auto byte) {
            const State& term = upper_[byte][tile >> 8 * (byte + 1) & 255];
            unrolled<words_per_lane>(
                [&](auto i) { share[i] ^= term[(i * warp_size + lane_index()) % words]; });
        });
        return share;
    }

    DEVICE static State gather(const Share& share) {
        State sum;
        unrolled<words>(
            [&](auto i) { sum[i] = __shfl_sync(whole_warp, share[i / warp_size], i % warp_size); });
        return sum;
    }

    DEVICE State add_lowest(State sum, u32 nonce) const {
        unrolled<words / 4>([&](auto i) {
            const uint4 term = lowest_[i][nonce % tile_size / Nonces];
            sum[4 * i] ^= term.x;
            sum[4 * i + 1] ^= term.y;
            sum[4 * i + 2] ^= term.z;
            sum[4 * i + 3] ^= term.w;
        });
        return sum;
    }

private:
    std::array<std::array<State, 256>, 3> upper_;
    std::array<std::array<uint4, tile_size / Nonces>, words / 4>
        lowest_;  // so that a warp reads in one piece
};

struct StartTables {
    StartTable<1> rows;
    StartTable<nonces_in_slice> slices;
};

// The first round keys. Key 0 includes the block, with a nonce of zero.
using StartKeys = std::array<Rows, 1 + tabulated_rounds>;

DEVICE Rows start_of(const StartKeys& keys, u32 nonce) {
    Rows state = keys[0];
    state[1] ^= join_halves(0, nonce);
    for (int round = 1; round <= tabulated_rounds; ++round)
        state = whirlpool::plain_round(contributions, state, keys[round]);
    return state;
}

// Called with a block for each byte of the nonce, and a thread for each of its values.
DEVICE void tabulate(const StartKeys& keys, StartTables& tables) {
    const u32 byte = blockIdx.x;
    const u32 value = threadIdx.x;
    Rows term = start_of(keys, value << 8 * byte);
    if (byte > 0) term = whirlpool::sum(term, start_of(keys, 0));
    tables.rows.set(byte, value, as_words(term));

    std::array<Rows, nonces_in_slice> terms{term, term, term, term};
    if (byte == 0) {
        unrolled<nonces_in_slice>([&](auto n) {
            unrolled<8>([&](auto i) { terms[n][i] = __shfl_sync(whole_warp, term[i], n, nonces_in_slice); });
        });
    }
    tables.slices.set(byte, value, std::bit_cast<Words<64>>(slice(terms)));
}

}  // namespace lodeminer::cuda::whirlpoolx
