// Whirlpool of the header, with one part of the hash folded onto another, `Gap` rows further on.
//
// Two kinds of warp take nonces from one counter. Some hash by table and some in bit slices, so that neither
// shared memory nor the integer unit rests. On an H200 tables alone give 8,800 MH/s, slices alone 11,800, and
// both together 16,100.

#include "cuda/counters.hpp"
#include "cuda/offer.cuh"
#include "cuda/searches/searches.hpp"
#include "cuda/searches/whirlpoolx_starts.cuh"

namespace lodeminer::cuda {
namespace {

using namespace whirlpoolx;

constexpr u32 table_warps = 8;
constexpr u32 slice_warps = 8;
constexpr u32 block_threads = (table_warps + slice_warps) * warp_size;

// Those between the tabulated rounds and the last.
constexpr int full_rounds = whirlpool::rounds - tabulated_rounds - 1;

struct HeaderKeys {
    std::array<Slices, full_rounds> slice_keys;
    std::array<Rows, full_rounds> table_keys;
    u32 top_word_key;  // what the last key and the feed-forward add to the top word
    const StartTables* starts;
};

template <int Gap, u32 Columns>
DEVICE void try_by_table(const Table<Columns>& table, const HeaderKeys& keys, const Goal& goal, u32 tile) {
    const auto& starts = keys.starts->rows;
    const Value common = starts.gather(starts.share_of(tile));
#pragma unroll 1
    for (u32 first = 0; first < tile_size; first += warp_size) {
        const u32 nonce = tile + first + lane_index();
        // With the loop cut here, addresses and look-ups no longer alternate in long runs that keep the other
        // warps from the integer unit: 3% faster on an H200 than a loop over whole rounds.
        auto entries = table.locate(first_words64<8>(starts.add_lowest(common, nonce)));
#pragma unroll 1
        for (int round = 0; round < full_rounds; ++round) {
            Rows state;
            unrolled<8>([&](auto i) { state[i] = table.look_up(entries[i], keys.table_keys[round][i]); });
            entries = table.locate(state);
        }
        const u32 top_word =
            high_half(table.look_up(entries[top_row]) ^ table.look_up(entries[top_row + Gap]));
        offer(goal, nonce, top_word ^ keys.top_word_key);
    }
}

template <int Gap, u32 Columns>
DEVICE void try_in_slices(const Table<Columns>& table, const HeaderKeys& keys, const Goal& goal, u32 tile) {
    const auto& starts = keys.starts->slices;
    const auto share = starts.share_of(tile);
#pragma unroll 1
    for (u32 first = 0; first < tile_size; first += warp_size * nonces_in_slice) {
        const u32 nonce = tile + first + lane_index() * nonces_in_slice;
        auto state = std::bit_cast<Slices>(starts.add_lowest(starts.gather(share), nonce));
#pragma unroll 1
        for (int round = 0; round < full_rounds; ++round) state = apply_round(state, keys.slice_keys[round]);
        const auto top_words = top_words_of<Gap>(table, state);
        unrolled<nonces_in_slice>([&](auto n) { offer(goal, nonce + n, top_words[n] ^ keys.top_word_key); });
    }
}

HOST_DEVICE u32 tiles_of(const Goal& goal) {
    return (goal.first_nonce % tile_size + goal.count + tile_size - 1) / tile_size;
}

template <int Gap, u32 Columns>
__global__ void __launch_bounds__(block_threads, 1)
    try_nonces(const __grid_constant__ HeaderKeys keys, const __grid_constant__ Goal goal,
               Counter* tiles_taken) {
    const Table<Columns> table;
    // The shuffle tells the compiler that all lanes agree, so that it keeps the keys in uniform registers.
    const bool by_table = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0) < table_warps;
    for (u32 taken = 0; (taken = take_for_warp(&tiles_taken->value, 1)) < tiles_of(goal);) {
        const u32 tile = (goal.first_nonce / tile_size + taken) * tile_size;
        if (by_table) {
            try_by_table<Gap>(table, keys, goal, tile);
        } else {
            try_in_slices<Gap>(table, keys, goal, tile);
        }
    }
}

__global__ void tabulate_starts(const __grid_constant__ StartKeys keys, StartTables* tables) {
    tabulate(keys, *tables);
}

template <int Gap, u32 Columns>
class FoldedSearch final : public Search {
public:
    explicit FoldedSearch(const Card& card)
        : grid_(resident_grid(card, try_nonces<Gap, Columns>, block_threads, Table<Columns>::bytes)) {}

    void prepare(const Puzzle& puzzle, unsigned /*tuning*/) override {
        using namespace whirlpool;
        const HeaderWords header = HeaderWords::of(puzzle.header);
        const RoundKeys keys = keys_after_first_block<final_matrix>(header);
        const Rows input = whirlpool::sum(keys[0], last_block(header.with_nonce(0)));
        launch_and_wait(tabulate_starts, {.blocks = 4, .threads = 256}, StartKeys{input, keys[1], keys[2]},
                        starts_.get());

        for (int round = 0; round < full_rounds; ++round) {
            const Rows& key = keys[1 + tabulated_rounds + round];
            std::ranges::transform(key, keys_.table_keys[round].begin(), Table<Columns>::key_for);
            keys_.slice_keys[round] = slice_key(key);
        }
        const Rows added_last = whirlpool::sum(input, keys[rounds]);
        keys_.top_word_key = high_half(added_last[top_row] ^ added_last[top_row + Gap]);
    }

    void start(const Batch& batch) override {
        Grid grid = grid_;
        grid.blocks = std::min(grid.blocks, tiles_of(batch.goal));
        launch(try_nonces<Gap, Columns>, grid, batch.stream, keys_, batch.goal,
               tiles_taken_.reset_for(batch));
    }

    u64 batch_alignment() const override { return tile_size; }

private:
    Grid grid_;
    DeviceMemory<StartTables> starts_ = allocate<StartTables>();
    BatchCounters tiles_taken_;
    HeaderKeys keys_{.starts = starts_.get()};
};

// The larger table is worth 5% on an H200.
template <int Gap>
std::unique_ptr<Search> folded_search(const Card& card) {
    if (card.shared_bytes >= Table<4>::bytes) return std::make_unique<FoldedSearch<Gap, 4>>(card);
    return std::make_unique<FoldedSearch<Gap, 2>>(card);
}

}  // namespace

std::unique_ptr<Search> whirlpoolx_search(const Card& card) { return folded_search<2>(card); }
std::unique_ptr<Search> whirlpoolx2_search(const Card& card) { return folded_search<4>(card); }

}  // namespace lodeminer::cuda
