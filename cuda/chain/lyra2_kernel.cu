// Lyra2, alone or after the CubeHash of a header.
//
// Few matrices fit on a multiprocessor, so the warps that hold them leave the integer unit idle much of the
// time. The block's other warps use it for all that needs no matrix. The block takes its nonces a tile at a
// time: while the matrix warps work on one tile, the others finish the one before and begin the one after.
// Waiting for each other once a tile also keeps the warps in the same loops, which the instruction cache
// needs.

#include "cuda/chain/operations.cuh"
#include "cuda/chain/plan.hpp"
#include "cuda/chain/routing.cuh"
#include "cuda/hashes/cubehash512.cuh"
#include "cuda/hashes/lyra2.cuh"

namespace lodeminer::cuda {
namespace {

using lyra2::quad_size;

// A multiprocessor has registers for two such warps on each of its four schedulers.
constexpr u32 most_warps = 8;
constexpr u32 most_matrix_warps = 6;
// Divides evenly among two, four or six matrix warps.
constexpr u32 tile_nonces = 192;

// The sponges of a tile, two for each nonce.
using Sponges = std::array<lyra2::State, 2 * tile_nonces>;
// A block's memory: the tiles take the two in turn.
using Exchange = std::array<Sponges, 2>;

struct Tile {
    u32 first;  // place on the route
    u32 nonces;
    Sponges& sponges;
};

// One block's even share of a route's nonces.
class Tiles {
public:
    DEVICE Tiles(u32 nonces, Exchange* exchanges)
        : first_(low_half(u64{nonces} * blockIdx.x / gridDim.x)),
          end_(low_half(u64{nonces} * (blockIdx.x + 1) / gridDim.x)),
          exchange_(exchanges[blockIdx.x]) {}

    DEVICE int count() const { return static_cast<int>((end_ - first_ + tile_nonces - 1) / tile_nonces); }

    // Empty outside 0 to count() - 1.
    DEVICE Tile operator[](int index) const {
        const u32 first = first_ + index * tile_nonces;
        const u32 left = index < 0 || first > end_ ? 0 : end_ - first;
        return {first, left < tile_nonces ? left : tile_nonces, exchange_[index & 1]};
    }

private:
    u32 first_;
    u32 end_;
    Exchange& exchange_;
};

DEVICE void begin_nonce(const Pass& pass, u32 route, const Tile& tile, u32 index) {
    const u32 place = place_on_route(pass.lists, route, tile.first + index);
    const Value value = pass.programs[route].reads_header
                            ? CubeHash512::resume(pass.header, pass.goal.first_nonce + place)
                            : load_value(&pass.values[place]);
    unrolled<2>([&](auto half) { tile.sponges[2 * index + half] = lyra2::absorb(value, half); });
}

// Called by the whole warp, whose first lane is within the tile.
DEVICE void finish_nonce(const Pass& pass, u32 route, const Tile& tile, u32 index) {
    const bool live = index < tile.nonces;
    Value value;
    unrolled<2>([&](auto half) {
        lyra2::squeeze(live ? tile.sponges[2 * index + half] : lyra2::State{}, value, half);
    });
    hand_on(pass, pass.programs[route], value,
            place_on_route(pass.lists, route, tile.first + (live ? index : 0)), live);
}

// Quads past the tile's end run on zeros, since a warp's lanes must stay together.
template <u32 SharedRows>
DEVICE void run_matrices(const Tile& tile, u32 warp, u32 matrix_warps) {
    using Matrix = lyra2::Matrix<SharedRows>;
    Matrix matrix{shared_memory() + warp * Matrix::warp_bytes};
    const u32 sponges = 2 * tile.nonces;
    const u32 quads = matrix_warps * warp_size / quad_size;
    const auto column_of = [&](u32 index) {
        return index < sponges ? tile.sponges[index][threadIdx.x % quad_size] : lyra2::Column{};
    };
    lyra2::Column ahead = column_of(threadIdx.x / quad_size);
    for (u32 first = 0; first < sponges; first += quads) {
        const u32 index = first + threadIdx.x / quad_size;
        lyra2::QuadSponge sponge{ahead};
        ahead = column_of(index + quads);
        lyra2::set_up(sponge, matrix);
        lyra2::wander(sponge, matrix);
        if (index < sponges) tile.sponges[index][threadIdx.x % quad_size] = sponge.column();
    }
}

template <u32 SharedRows>
__global__ void __launch_bounds__(most_warps* warp_size, 1)
    run_lyra2(const __grid_constant__ Pass pass, u32 route, Exchange* exchanges, u32 matrix_warps) {
    if (pass.tickets->value != 0) return;  // the batch is cancelled
    const Tiles tiles{nonces_on_route(pass, route), exchanges};
    // The shuffle tells the compiler that all lanes agree.
    const u32 warp = __shfl_sync(whole_warp, threadIdx.x / warp_size, 0);
    const u32 matrix_threads = matrix_warps * warp_size;
    for (int turn = -1; turn <= tiles.count(); ++turn) {
        if (warp < matrix_warps) {
            run_matrices<SharedRows>(tiles[turn], warp, matrix_warps);
        } else {
            // Both tiles use the same sponges, so one thread must take a place in both.
            for (u32 i = threadIdx.x - matrix_threads; i < tile_nonces; i += blockDim.x - matrix_threads) {
                if (i - lane_index() < tiles[turn - 1].nonces) finish_nonce(pass, route, tiles[turn - 1], i);
                if (i < tiles[turn + 1].nonces) begin_nonce(pass, route, tiles[turn + 1], i);
            }
        }
        __syncthreads();
    }
}

template <u32 SharedRows>
class Lyra2Kernel final : public ChainKernel {
public:
    static constexpr u32 warp_bytes = lyra2::Matrix<SharedRows>::warp_bytes;

    explicit Lyra2Kernel(const Card& card)
        : matrix_warps_(std::min(card.shared_bytes / warp_bytes, most_matrix_warps)),
          grid_(resident_grid(card, run_lyra2<SharedRows>,
                              std::min(2 * matrix_warps_, most_warps) * warp_size,
                              matrix_warps_ * warp_bytes)),
          exchanges_(allocate<Exchange>(std::size_t{stream_count} * grid_.blocks)) {}

    Midstate midstate(u8 /*operation*/, const HeaderWords& header) const override {
        return CubeHash512::midstate(header);
    }

    void start(const Pass& pass, cudaStream_t stream) const override {
        Exchange* const exchanges = exchanges_.get() + std::size_t{pass.slot} * grid_.blocks;
        for (u32 route = 0; route < pass.programs.size(); ++route) {
            if (!pass.programs[route].idle())
                launch(run_lyra2<SharedRows>, grid_, stream, pass, route, exchanges, matrix_warps_);
        }
    }

private:
    u32 matrix_warps_;
    Grid grid_;
    DeviceMemory<Exchange> exchanges_;
};

// A row in registers costs instructions, so a card with room enough holds only two there.
using RoomyKernel = Lyra2Kernel<6>;
using CompactKernel = Lyra2Kernel<4>;
// Where only two warps fit anyway, as in 64 KB, each has room for a fifth row.
using TwoWarpKernel = Lyra2Kernel<5>;

std::unique_ptr<ChainKernel> load_lyra2(const Card& card) {
    if (card.shared_bytes >= most_matrix_warps * RoomyKernel::warp_bytes)
        return std::make_unique<RoomyKernel>(card);
    if (card.shared_bytes / TwoWarpKernel::warp_bytes == card.shared_bytes / CompactKernel::warp_bytes)
        return std::make_unique<TwoWarpKernel>(card);
    return std::make_unique<CompactKernel>(card);
}

constexpr std::array operations{RunOnHeader<CubeHash512>::operation, Run<Lyra2Halves>::operation};

}  // namespace

const KernelKind Lyra2Halves::own_kernel{.name = "lyra2",
                                         .operations = operations,
                                         .shared_bytes = CompactKernel::warp_bytes,
                                         .core = 1,
                                         .load = load_lyra2};

}  // namespace lodeminer::cuda
