#pragma once

#include "cuda/hashes/lyra2_sponge.cuh"

// Where Lyra2's matrix of 8 by 8 cells is kept. A warp holds eight matrices, a quad each.
namespace lodeminer::cuda::lyra2 {

constexpr u32 rows = 8;
constexpr int columns = 8;

using Row = std::array<Cell, columns>;

// A lane's share of a row. Its words lie a warp's width apart, so that quads never collide, whichever rows
// they visit.
class SharedRow {
public:
    static constexpr u32 word_bytes = sizeof(u64);
    static constexpr u32 word_stride = warp_size * word_bytes;
    static constexpr u32 cell_stride = 3 * word_stride;
    static constexpr u32 bytes = columns * cell_stride;

    DEVICE explicit SharedRow(SharedAddress address)
        : addresses_{address, address + word_stride, address + 2 * word_stride} {}

    DEVICE Cell get(int column) const {
        Cell cell;
        unrolled<3>([&](auto i) {
            const uint2 word = shared_at<uint2>(addresses_[i] + column * cell_stride);
            cell[2 * i] = word.x;
            cell[2 * i + 1] = word.y;
        });
        return cell;
    }

    DEVICE void set(int column, const Cell& cell) const {
        unrolled<3>([&](auto i) {
            shared_at<uint2>(addresses_[i] + column * cell_stride) = {cell[2 * i], cell[2 * i + 1]};
        });
    }

    // In place of each word, the next one round its cell. Those are another lane's.
    DEVICE SharedRow rotated() const {
        const bool last_lane = threadIdx.x % quad_size == quad_size - 1;
        SharedRow row = *this;
        unrolled<3>([&](auto i) {
            row.addresses_[i] = last_lane ? addresses_[(i + 1) % 3] - (quad_size - 1) * word_bytes
                                          : addresses_[i] + word_bytes;
        });
        return row;
    }

private:
    Words<3> addresses_;
};

// Each row lies in one of eight places. The first `SharedRows` are in shared memory. The others are held in
// registers, which makes room for more warps; the very last has the row that was written last.
template <u32 SharedRows>
class Matrix {
public:
    static constexpr u32 warp_bytes = SharedRows * SharedRow::bytes;

    DEVICE explicit Matrix(SharedAddress warp_address)
        : address_(warp_address + lane_index() * SharedRow::word_bytes) {}

    DEVICE Row& latest() { return latest_; }

    // Of use only if the place is in shared memory.
    DEVICE SharedRow shared_row(u32 place) const {
        return SharedRow{address_ + (place < SharedRows ? place : 0) * SharedRow::bytes};
    }

    // Quads name different places, and registers have no addresses: each held row gets a conditional move.
    DEVICE Cell get(u32 place, int column) const {
        Cell cell = latest_[column];
        unrolled<held_rows>([&](auto i) { cell = select(place == SharedRows + i, held_[i][column], cell); });
        const SharedRow row = shared_row(place);
        if (place < SharedRows) cell = row.get(column);
        return cell;
    }

    // On an H200, the multiply unit's moves make the kernel 2% faster than `held_[i][column] = cell`.
    DEVICE void set(u32 place, int column, const Cell& cell) {
        unrolled<held_rows>([&](auto i) {
            unrolled<6>([&](auto half) {
                move_on_multiplier_if(place == SharedRows + i, held_[i][column][half], cell[half]);
            });
        });
        latest_[column] = select(place == rows - 1, cell, latest_[column]);
        const SharedRow row = shared_row(place);
        if (place < SharedRows) row.set(column, cell);
    }

    // Exchanges a held row, the same for the whole warp, with one in shared memory.
    DEVICE void exchange(u32 place, const SharedRow& other) {
        unrolled<held_rows>([&](auto i) {
            if (place != SharedRows + i) return;
            unrolled<columns>([&](auto c) {
                const Cell cell = other.get(c);
                other.set(c, held_[i][c]);
                held_[i][c] = cell;
            });
        });
    }

private:
    static constexpr int held_rows = rows - 1 - SharedRows;  // besides the latest

    SharedAddress address_;
    std::array<Row, held_rows> held_{};
    Row latest_{};
};

// Says which place holds each row; to begin with, where the setup leaves them.
class Places {
public:
    DEVICE u32 of(u32 row) const { return nibbles_ >> 4 * row & 7; }

    DEVICE void exchange(u32 row, u32 other) {
        const u32 difference = of(row) ^ of(other);
        nibbles_ ^= difference << 4 * row | difference << 4 * other;
    }

private:
    // The setup revisits rows 0 to 3, so they start in shared memory. Row 5 is the first to be held, because
    // its turn in the wandering comes last and writes nothing.
    u32 nibbles_ = 0x75643210;
};

}  // namespace lodeminer::cuda::lyra2
