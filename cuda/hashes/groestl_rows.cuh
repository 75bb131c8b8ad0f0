#pragma once

#include "cuda/hashes/groestl.cuh"

// Groestl's P with only the S-box looked up, and MixBytes done in registers on four columns at once. That
// halves the words read from shared memory and doubles the arithmetic, so it pays where Groestl runs by
// itself.
namespace lodeminer::cuda::groestl {

// Group g holds the eight rows of columns g, g + 4, g + 8 and g + 12, a turned word for each row.
using Group = Words<8>;
using Groups = std::array<Group, 4>;

// Table n puts the S-box's value in byte n.
struct SboxTables {
    static constexpr u32 pages = 1;
    static constexpr u32 entry(u32 table, u32 value) { return aes::sbox[value] << 8 * table; }
};

// Of four by four bytes.
DEVICE Words<4> transposed(Turn turn, const Words<4>& words) {
    Words<4> result;
    unrolled<2>([&](auto half) {
        const u32 first = turn.pick_from(words[0], words[1], 0x5140 + 0x2222 * half);
        const u32 second = turn.pick_from(words[2], words[3], 0x5140 + 0x2222 * half);
        result[2 * half] = turn.pick_into(first, second, 0x5410);
        result[2 * half + 1] = turn.pick_into(first, second, 0x7632);
    });
    return result;
}

DEVICE Groups groups_of(Turn turn, const State& state) {
    Groups groups;
    unrolled<8>([&](auto i) {
        const auto half = [&](int k) { return low_half(state[i / 2 + 4 * k] >> i % 2 * 32); };
        const Words<4> rows = transposed(turn, {half(0), half(1), half(2), half(3)});
        unrolled<4>([&](auto k) { groups[i / 2][2 * k + i % 2] = rows[k]; });
    });
    return groups;
}

DEVICE State state_of(Turn turn, const Groups& groups) {
    State state;
    unrolled<4>([&](auto g) {
        const Group& rows = groups[g];
        const Words<4> even = transposed(turn, {rows[0], rows[2], rows[4], rows[6]});
        const Words<4> odd = transposed(turn, {rows[1], rows[3], rows[5], rows[7]});
        unrolled<4>([&](auto k) { state[g + 4 * k] = join_halves(even[k], odd[k]); });
    });
    return state;
}

// SubBytes and ShiftBytes.
template <int Index>
DEVICE Group substituted(const Lookup<SboxTables>& sbox, const Groups& groups) {
    Group rows{};
    unrolled<8>([&](auto row) {
        constexpr u32 source = Index + P::shift(row);
        unrolled<4>([&](auto k) { rows[row] ^= sbox(k, groups[source % 4][row], (source / 4 + k) % 4); });
    });
    return rows;
}

// MixBytes. Counting rows from i, let x[i] be the sum of rows 0, 1, 3 and 4, and y[i] that of rows 0, 1, 2, 3
// and 6. Then (2, 2, 3, 4, 5, 3, 5, 7) is 4 x[i + 3] + 2 y[i + 7] + y[i + 4].
DEVICE Group mixed(const Group& rows) {
    const auto opposites = [&](int i) { return rows[i % 4] ^ rows[i % 4 + 4]; };
    Group x;
    Group y;
    unrolled<8>([&](auto i) {
        x[i] = xor3(opposites(i), rows[(i + 1) % 8], rows[(i + 3) % 8]);
        y[i] = xor3(x[i], rows[i], opposites(i % 2) ^ opposites(i % 2 + 2));
    });
    Group result;
    unrolled<8>([&](auto i) {
        result[i] = aes::double_and_add(aes::double_and_add(x[(i + 3) % 8], y[(i + 7) % 8]), y[(i + 4) % 8]);
    });
    return result;
}

// Does as run_rounds<P>.
DEVICE State run_p_by_rows(const Lookup<SboxTables>& sbox, const State& state, u32 first, u32 end) {
    Groups groups = groups_of(sbox.turn(), state);
#pragma unroll 1
    for (u32 next = first + 1; next <= end; ++next) {
        const Groups before = groups;
        unrolled<4>([&](auto g) {
            groups[g] = mixed(substituted<g>(sbox, before));
            // 16 * column + round, for four columns at once.
            groups[g][P::counter_row] ^= sbox.turn().apply(0xc0804000) + (16 * g + next) * 0x01010101;
        });
    }
    return state_of(sbox.turn(), groups);
}

}  // namespace lodeminer::cuda::groestl
