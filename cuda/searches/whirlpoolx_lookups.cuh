#pragma once

#include "cuda/hashes/whirlpool_algebra.cuh"

// Whirlpool's round by table. It keeps shared memory busy and leaves most of the integer unit idle.
namespace lodeminer::cuda::whirlpoolx {

using whirlpool::Rows;

__device__ constexpr Words64<256> contributions = whirlpool::contributions<whirlpool::final_matrix>;

// For each column of a row, where its byte has its contribution.
using Entries = std::array<SharedAddress, 8>;

// The contributions of the first 2 or 4 columns; those of the others are rotations of them. Each entry is
// there 16 times, in all the banks, so that the lanes of a half-warp never collide. (lookup.cuh needs less
// room, but reads one more register for each address, which cost 3% on an H200.)
template <u32 Columns>
class Table {
    static constexpr u32 copies = 16;
    static constexpr u32 copy_bytes = sizeof(u64);
    static constexpr u32 entry_bytes = copies * copy_bytes;
    static constexpr u32 column_bytes = 256 * entry_bytes;
    // Columns 2, 3, 6 and 7 are summed apart, and rotated together by this much. A swap of halves is free.
    static constexpr int late_rotation = Columns == 2 ? 16 : 0;

public:
    static constexpr u32 bytes = Columns * column_bytes;

    // Called by the whole block.
    DEVICE Table() : own_copy_(shared_memory() + threadIdx.x % copies * copy_bytes) {
        for (u32 i = threadIdx.x; i < 256 * copies; i += blockDim.x) {
            unrolled<Columns>([&](auto j) {
                shared_at<u64>(shared_memory() + j * column_bytes + i * copy_bytes) =
                    rotl64<8 * j>(contributions[i / copies]);
            });
        }
        __syncthreads();
    }

    static constexpr u64 key_for(u64 row) { return std::rotr(row, late_rotation); }

    DEVICE SharedAddress entry_for(u32 word, int byte) const {
        return dot_bytes(word, entry_bytes << 8 * byte, own_copy_);
    }

    // The first part of a round: ShiftColumns, and finding the entries.
    DEVICE std::array<Entries, 8> locate(const Rows& state) const {
        std::array<Entries, 8> entries;
        unrolled<8>([&](auto i) {
            unrolled<8>([&](auto j) {
                entries[(i + j) % 8][j] = entry_for(j < 4 ? low_half(state[i]) : high_half(state[i]), j % 4);
            });
        });
        return entries;
    }

    // The rest of the round, for one row. The key comes from key_for().
    DEVICE static u64 look_up(const Entries& entries, u64 key = 0) {
        Words64<2> sums{0, key};
        unrolled<8>([&](auto j) {
            sums[j / 2 % 2] ^= rotl64<j / 4 * 32>(shared_at<u64>(entries[j] + j % Columns * column_bytes));
        });
        return sums[0] ^ rotl64<late_rotation>(sums[1]);
    }

private:
    SharedAddress own_copy_;
};

// The digest's top word is the upper half of the sum of this row and the one `Gap` rows further on.
constexpr int top_row = 3;

}  // namespace lodeminer::cuda::whirlpoolx
