#pragma once

#include "cuda/hashes/lyra2_matrix.cuh"

// Lyra2 with time cost 1 is absorb(), set_up(), wander() and squeeze(). All lanes of a warp call the middle
// two together. Passes over a row are unrolled, so that it can stay in registers; the phases are loops, since
// the instruction cache holds only two passes. Each step reads the next step's cell ahead, which the compiler
// cannot do past a store: on an H200, the kernel is 9% slower without that in visit() alone.
namespace lodeminer::cuda::lyra2 {

template <u32 SharedRows>
DEVICE void fill_first_two_rows(QuadSponge& sponge, Matrix<SharedRows>& matrix) {
    const SharedRow first = matrix.shared_row(Places{}.of(0));
    unrolled<columns>([&](auto c) {
        first.set(columns - 1 - c, sponge.rate());
        sponge.round();
    });
    unrolled<columns>([&](auto c) {
        const Cell cell = first.get(c);
        sponge.absorb(cell);
        sponge.round();
        matrix.latest()[columns - 1 - c] = cell ^ sponge.rate();
    });
}

// Builds the next row from the latest, which goes to `place`. Rotating the revisited row's addresses makes
// the kernel 2% faster on an H200 than `revisited.set(c, cell ^ sponge.rotated_rate())`.
template <u32 SharedRows>
DEVICE void fill_next_row(QuadSponge& sponge, Matrix<SharedRows>& matrix, u32 place,
                          const SharedRow& revisited) {
    const Row previous = matrix.latest();
    const SharedRow rotated = revisited.rotated();
    Row next;
    __syncwarp();
    Cell ahead = revisited.get(0);
    unrolled<columns>([&](auto c) {
        const Cell cell = ahead;
        if (c + 1 < columns) ahead = revisited.get(c + 1);
        const Cell rotated_cell = rotated.get(c);
        sponge.absorb(previous[c] + cell);
        sponge.round();
        next[columns - 1 - c] = previous[c] ^ sponge.rate();
        __syncwarp();
        rotated.set(c, rotated_cell ^ sponge.rate());
        matrix.set(place, c, previous[c]);
    });
    __syncwarp();
    matrix.latest() = next;
}

template <u32 SharedRows>
DEVICE void set_up(QuadSponge& sponge, Matrix<SharedRows>& matrix) {
    constexpr u32 revisited_by_row = 0x12301000;  // a nibble each
    const Places places;
    fill_first_two_rows(sponge, matrix);
#pragma unroll 1
    for (u32 row = 2; row < rows; ++row) {
        const u32 revisited = revisited_by_row >> 4 * row & 7;
        fill_next_row(sponge, matrix, places.of(row - 1), matrix.shared_row(places.of(revisited)));
    }
}

// Updates the row in place `visited` and the row in `target`, which then changes places with the latest. The
// target is read after the other is written, so that it takes both updates when they are the same row.
template <u32 SharedRows>
DEVICE void visit(QuadSponge& sponge, Matrix<SharedRows>& matrix, u32 visited, const SharedRow& target) {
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

// Of all that the last pass would write, only the visited row's first cell is read again, to be absorbed at
// the end.
template <u32 SharedRows>
DEVICE void visit_last(QuadSponge& sponge, Matrix<SharedRows>& matrix, u32 visited, u32 target) {
    Cell first_cell{};
    unrolled<columns>([&](auto c) {
        const Cell cell = matrix.get(visited, c);
        sponge.absorb(matrix.latest()[c] + cell);
        sponge.round();
        if (c == 0) first_cell = cell ^ sponge.rotated_rate() ^ (visited == target ? sponge.rate() : Cell{});
    });
    sponge.absorb(first_cell);
}

template <u32 SharedRows>
DEVICE void wander(QuadSponge& sponge, Matrix<SharedRows>& matrix) {
    constexpr u32 step = 3;
    constexpr u32 last_row = step * (rows - 1) % rows;
    constexpr bool holds_other_rows = SharedRows + 2 < rows;  // than the latest and the last
    Places places;
#pragma unroll 1
    for (u32 row = 0, latest = rows - 1; row != last_row; latest = row, row = (row + step) % rows) {
        if (holds_other_rows && places.of(row) >= SharedRows) {
            // The pass before left this row in shared memory.
            const u32 older = (latest - step) % rows;
            matrix.exchange(places.of(row), matrix.shared_row(places.of(older)));
            places.exchange(row, older);
        }
        visit(sponge, matrix, places.of(sponge.first_word() % rows), matrix.shared_row(places.of(row)));
        places.exchange(row, latest);
    }
    visit_last(sponge, matrix, places.of(sponge.first_word() % rows), places.of(last_row));
}

}  // namespace lodeminer::cuda::lyra2

namespace lodeminer::cuda {

struct KernelKind;

// Four lanes share an instance, so it cannot run in the kernels that have one thread to a message.
struct Lyra2Halves : OnValueOnly {
    static const KernelKind own_kernel;
};

}  // namespace lodeminer::cuda
