#pragma once

#include "cuda/intrinsics.cuh"

// Look-up tables in shared memory that a warp reads without bank conflicts.
//
// A page holds four tables of 256 entries. Its row x spans all the banks, and has entry x of each table in
// turn, over and over. Every lane keeps to a group of four slots, which it shares with three neighbours. They
// never collide, because each lane has a turn, from 0 to 3, that it adds to every table's number.
//
// The hashes make up for that by holding their state turned as well. Where table n + 1 is table n rotated by
// a byte, a lane's words are simply rotated left by `turn` bytes, from the first round to the last.
namespace lodeminer::cuda {

constexpr u32 table_row_bytes = 128;
constexpr u32 table_page_bytes = 256 * table_row_bytes;

// The lane's index, hidden from the compiler. Otherwise it works out all that depends on the lane ahead of
// the kernel's loops, for every hash in the kernel, and spills the results. Called by the whole warp.
DEVICE u32 hidden_lane() { return __shfl_sync(whole_warp, lane_index(), static_cast<int>(lane_index())); }

// A lane's turn, and the ways into and out of it.
class Turn {
public:
    DEVICE explicit Turn(u32 lane) : bytes_(lane % 4) {}

    DEVICE u32 index(u32 plain_index) const { return (plain_index + bytes_) % 4; }
    DEVICE u32 apply(u32 word) const { return funnel_left(word, word, 8 * bytes_); }
    DEVICE u32 undo(u32 word) const { return funnel_left(word, word, 8 * ((4 - bytes_) % 4)); }

    // As pick_bytes, from turned words to a plain one, and from plain words to a turned one.
    DEVICE u32 pick_from(u32 low, u32 high, u32 selector) const {
        return pick_bytes(low, high,
                          (((selector & 0x3333) + 0x1111 * bytes_) & 0x3333) | (selector & 0x4444));
    }
    DEVICE u32 pick_into(u32 low, u32 high, u32 selector) const {
        return pick_bytes(low, high, (selector * 0x10001 << 4 * bytes_) >> 16);
    }

private:
    u32 bytes_;
};

// Shorthands for hashes with registers to spare, which need not hide the lane.
DEVICE u32 turned(u32 word) { return Turn{threadIdx.x}.apply(word); }
DEVICE u32 unturned(u32 word) { return Turn{threadIdx.x}.undo(word); }

template <class Definition>
__device__ constexpr auto table_entries = [] {
    std::array<std::array<decltype(Definition::entry(0, 0)), 256>, 4 * Definition::pages> entries{};
    for (u32 table = 0; table < entries.size(); ++table) {
        for (u32 value = 0; value < 256; ++value) entries[table][value] = Definition::entry(table, value);
    }
    return entries;
}();

// A hash's `Table`, and a lane's view of it. The definition gives the number of `pages`, and a constexpr
// `entry(table, value)` of 32 or 64 bits; page p holds tables 4p to 4p + 3.
template <class Definition>
class Lookup {
public:
    using Entry = decltype(Definition::entry(0, 0));
    static constexpr u32 bytes = Definition::pages * table_page_bytes;

    DEVICE static void fill(SharedAddress address) {
        for (u32 i = threadIdx.x; i < bytes / entry_bytes; i += blockDim.x) {
            const u32 row = i / slots;
            shared_at<Entry>(address + i * entry_bytes) =
                table_entries<Definition>[row / 256 * 4 + i % 4][row % 256];
        }
    }

    // Called by the whole warp.
    DEVICE explicit Lookup(SharedAddress address) : Lookup(address, hidden_lane()) {}

    DEVICE Turn turn() const { return turn_; }

    // The entry for one byte of `word`. Both `byte` and the table's place in its page are turned.
    DEVICE Entry operator()(u32 table, u32 word, u32 byte) const {
        return shared_at<Entry>(dot_bytes(word, weights_[byte], slots_[table % 4]) +
                                table / 4 * table_page_bytes);
    }

private:
    static constexpr u32 entry_bytes = sizeof(Entry);
    static constexpr u32 slots = table_row_bytes / entry_bytes;

    DEVICE Lookup(SharedAddress address, u32 lane) : turn_(lane) {
        unrolled<4>([&](auto i) {
            weights_[i] = table_row_bytes << 8 * turn_.index(i);
            slots_[i] = address + (lane % slots / 4 * 4 + turn_.index(i)) * entry_bytes;
        });
    }

    Turn turn_;
    Words<4> weights_;
    Words<4> slots_;
};

// Stands in for a Lookup at compile time, where nothing is turned.
template <class Definition>
struct PlainLookup {
    constexpr auto operator()(u32 table, u32 word, u32 byte) const {
        return Definition::entry(table, word >> 8 * byte & 255);
    }
};

}  // namespace lodeminer::cuda
