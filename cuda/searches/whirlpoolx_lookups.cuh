#pragma once

#include "cuda/hashes/whirlpool_algebra.cuh"

// Whirlpool's round by table. It keeps shared memory busy and leaves most of the integer unit idle.
namespace lodeminer::cuda::whirlpoolx {

using whirlpool::Rows;

__device__ constexpr Words64<256> contributions = whirlpool::contributions<whirlpool::final_matrix>;

// Which byte of which word.
struct Byte {
    u32 word;
    int index;
};

DEVICE Byte byte_of(u64 row, int column) { return {column < 4 ? low_half(row) : high_half(row), column % 4}; }

// The contributions of the first 2 or 4 columns; those of the others are rotations of them. Each entry is
// there 16 times, in all the banks, so that the lanes of a half-warp never collide. (lookup.cuh needs less
// room, but one more register for each address, and reading registers is what bounds this kernel.)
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

    // SubBytes and MixRows of the row whose column j is `byte_in(j)`, plus a key from key_for().
    template <class ByteIn>
    DEVICE u64 mixed_row(u64 key, ByteIn byte_in) const {
        Words64<2> sums{0, key};
        unrolled<8>([&](auto j) {
            const Byte byte = byte_in(j);
            const u32 entry = dot_bytes(byte.word, entry_bytes << 8 * byte.index, own_copy_);
            sums[j / 2 % 2] ^= rotl64<j / 4 * 32>(shared_at<u64>(entry + j % Columns * column_bytes));
        });
        return sums[0] ^ rotl64<late_rotation>(sums[1]);
    }

    DEVICE Rows apply_round(const Rows& state, const Rows& key) const {
        Rows next;
        unrolled<8>([&](auto i) {
            next[i] = mixed_row(key[i], [&](int j) { return byte_of(state[(8 + i - j) % 8], j); });
        });
        return next;
    }

private:
    SharedAddress own_copy_;
};

// The digest's top word is the upper half of the sum of this row and the one `Gap` rows further on.
constexpr int top_row = 3;

// The last round, without its key, as far as the top word needs it: it asks `byte_at(row, column)` for two
// rows of each column.
template <int Gap, u32 Columns, class ByteAt>
DEVICE u32 top_word_of(const Table<Columns>& table, ByteAt byte_at) {
    const auto row = [&](int i) {
        return table.mixed_row(0, [&](int j) { return byte_at((8 + i - j) % 8, j); });
    };
    return high_half(row(top_row) ^ row(top_row + Gap));
}

}  // namespace lodeminer::cuda::whirlpoolx
