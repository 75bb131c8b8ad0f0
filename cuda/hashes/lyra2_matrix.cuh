#pragma once

#include "cuda/hashes/lyra2_sponge.cuh"

// Lyra2's matrix of 8 by 8 cells, and the two phases that use it. A warp works on eight matrices, a quad on
// each, and no lane ever reads another's memory.
namespace lodeminer::cuda::lyra2 {

constexpr u32 rows = 8;
constexpr int columns = 8;

using Row = std::array<Cell, columns>;

// A lane's words lie a warp's width apart, so that quads never collide, whichever rows they visit.
class SharedRow {
public:
    static constexpr u32 word_bytes = sizeof(u64);
    static constexpr u32 word_stride = warp_size * word_bytes;
    static constexpr u32 bytes = columns * 3 * word_stride;

    DEVICE explicit SharedRow(SharedAddress address) : address_(address) {}

    DEVICE Cell get(int column) const { return {word(column, 0), word(column, 1), word(column, 2)}; }

    DEVICE void set(int column, const Cell& cell) const {
        word(column, 0) = cell.a;
        word(column, 1) = cell.b;
        word(column, 2) = cell.c;
    }

private:
    DEVICE u64& word(int column, int index) const {
        return shared_at<u64>(address_ + (3 * column + index) * word_stride);
    }

    SharedAddress address_;
};

// Each row lies in one of eight places. The first `SharedRows` are in shared memory and the others in
// registers, which makes room for more warps. The last place always holds the row that was written last.
template <u32 SharedRows>
class Matrix {
public:
    static constexpr u32 warp_bytes = SharedRows * SharedRow::bytes;
    static constexpr u32 latest_place = rows - 1;

    DEVICE explicit Matrix(SharedAddress warp_address)
        : address_(warp_address + lane_index() * SharedRow::word_bytes) {}

    DEVICE Row& latest() { return held_.back(); }
    DEVICE SharedRow shared_row(u32 place) const { return SharedRow{address_ + place * SharedRow::bytes}; }

    // Quads name different places, and registers have no addresses: each held row gets a conditional move.
    DEVICE Cell get(u32 place, int column) const {
        Cell cell = held_[0][column];
        unrolled<held_rows - 1>([&](auto i) {
            if (place == SharedRows + i + 1) cell = held_[i + 1][column];
        });
        if (place < SharedRows) cell = shared_row(place).get(column);
        return cell;
    }

    DEVICE void set(u32 place, int column, const Cell& cell) {
        unrolled<held_rows>([&](auto i) {
            move_on_multiplier_if(place == SharedRows + i, held_[i][column].a, cell.a);
            move_on_multiplier_if(place == SharedRows + i, held_[i][column].b, cell.b);
            move_on_multiplier_if(place == SharedRows + i, held_[i][column].c, cell.c);
        });
        if (place < SharedRows) shared_row(place).set(column, cell);
    }

    // The whole warp names the same place.
    DEVICE void copy_latest_to(u32 place) {
        if (place < SharedRows) unrolled<columns>([&](auto c) { shared_row(place).set(c, latest()[c]); });
        unrolled<held_rows - 1>([&](auto i) {
            if (place == SharedRows + i) held_[i] = latest();
        });
    }

    // Likewise. Exchanges a held row with the one in place 0.
    DEVICE void exchange_with_first(u32 place) {
        unrolled<held_rows - 1>([&](auto i) {
            if (place != SharedRows + i) return;
            unrolled<columns>([&](auto c) {
                const Cell cell = shared_row(0).get(c);
                shared_row(0).set(c, held_[i][c]);
                held_[i][c] = cell;
            });
        });
    }

private:
    static constexpr int held_rows = rows - SharedRows;

    SharedAddress address_;
    std::array<Row, held_rows> held_{};
};

// Says which place holds each row.
class Places {
public:
    DEVICE u32 of(u32 row) const { return nibbles_ >> 4 * row & 7; }

    DEVICE void exchange(u32 place, u32 other) {
        unrolled<rows>([&](auto row) {
            if (of(row) == place || of(row) == other) nibbles_ ^= (place ^ other) << 4 * row;
        });
    }

private:
    // The setup revisits rows 0 to 3, so they start in shared memory. Row 5 is the first to go to registers,
    // because the wandering need not write it in turn.
    u32 nibbles_ = 0x75643210;
};

template <u32 SharedRows>
DEVICE void fill_first_two_rows(QuadSponge& sponge, Matrix<SharedRows>& matrix) {
    const SharedRow first = matrix.shared_row(0);
#pragma unroll 1
    for (int c = 0; c < columns; ++c) {
        first.set(columns - 1 - c, sponge.rate());
        sponge.round();
    }
    unrolled<columns>([&](auto c) {
        const Cell cell = first.get(c);
        sponge.absorb(cell);
        sponge.round();
        matrix.latest()[columns - 1 - c] = cell ^ sponge.rate();
    });
}

// Replaces the latest row by the next one.
DEVICE void fill_next_row(QuadSponge& sponge, Row& latest, SharedRow revisited) {
    const Row previous = latest;
    Cell ahead = revisited.get(0);
    unrolled<columns>([&](auto c) {
        const Cell cell = ahead;
        if (c + 1 < columns) ahead = revisited.get(c + 1);
        sponge.absorb(previous[c] + cell);
        sponge.round();
        latest[columns - 1 - c] = previous[c] ^ sponge.rate();
        revisited.set(c, cell ^ sponge.rotated_rate());
    });
}

// The row in `target` becomes the latest, and the two change places. It is read after the visited row is
// written, so that it takes both updates when they are the same row.
template <u32 SharedRows>
DEVICE void wander(QuadSponge& sponge, Matrix<SharedRows>& matrix, u32 visited, SharedRow target) {
    Row& latest = matrix.latest();
    Cell ahead = matrix.get(visited, 0);
    unrolled<columns>([&](auto c) {
        const Cell cell = ahead;
        if (c + 1 < columns) ahead = matrix.get(visited, c + 1);
        sponge.absorb(latest[c] + cell);
        sponge.round();
        matrix.set(visited, c, cell ^ sponge.rotated_rate());
        const Cell written = target.get(c) ^ sponge.rate();
        target.set(c, latest[c]);
        latest[c] = written;
    });
}

// Of all that the last pass writes, only the visited row's first cell is read again, to be absorbed at the
// end.
template <u32 SharedRows>
DEVICE void wander_last(QuadSponge& sponge, Matrix<SharedRows>& matrix, u32 visited, u32 target) {
    Cell first_cell{};
    unrolled<columns>([&](auto c) {
        const Cell cell = matrix.get(visited, c);
        sponge.absorb(matrix.latest()[c] + cell);
        sponge.round();
        if (c == 0) first_cell = cell ^ sponge.rotated_rate() ^ (visited == target ? sponge.rate() : Cell{});
    });
    sponge.absorb(first_cell);
}

// Everything between absorb() and squeeze(). Calls `before_pass` at the start of each pass over a row.
template <u32 SharedRows, class BeforePass>
DEVICE void run_matrix(QuadSponge& sponge, Matrix<SharedRows>& matrix, BeforePass before_pass) {
    Places places;
    before_pass();
    fill_first_two_rows(sponge, matrix);
#pragma unroll 1
    for (u32 row = 2; row < rows; ++row) {
        constexpr u32 revisited_by_row = 0x12301000;  // a nibble each
        before_pass();
        matrix.copy_latest_to(places.of(row - 1));
        fill_next_row(sponge, matrix.latest(), matrix.shared_row(revisited_by_row >> 4 * row & 7));
    }
    constexpr u32 row_step = 3;
    constexpr u32 last_row = row_step * (rows - 1) % rows;
#pragma unroll 1
    for (u32 row = 0; row != last_row; row = (row + row_step) % rows) {
        before_pass();
        if (SharedRows < rows - 2 && places.of(row) >= SharedRows) {
            matrix.exchange_with_first(places.of(row));
            places.exchange(places.of(row), 0);
        }
        wander(sponge, matrix, places.of(sponge.first_word() % rows), matrix.shared_row(places.of(row)));
        places.exchange(places.of(row), matrix.latest_place);
    }
    before_pass();
    wander_last(sponge, matrix, places.of(sponge.first_word() % rows), places.of(last_row));
}

}  // namespace lodeminer::cuda::lyra2
