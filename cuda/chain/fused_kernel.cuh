#pragma once

#include <algorithm>

#include "cuda/chain/operations.cuh"
#include "cuda/chain/plan.hpp"
#include "cuda/chain/routing.cuh"

// A kernel that holds a group of hashes and runs them in whatever order a pass says. Its teams drift apart,
// so that while some wait for tables in shared memory, others keep the integer unit busy.
namespace lodeminer::cuda {

// Lays the operations' tables out in shared memory, each distinct table once.
template <class... Runs>
struct TableLayout {
    template <class Table>
    static constexpr std::size_t first_user() {
        constexpr std::array uses{std::is_same_v<Table, typename Runs::Table>...};
        return std::ranges::find(uses, true) - uses.begin();
    }

    static constexpr u32 bytes_before(std::size_t user) {
        constexpr std::array first_users{first_user<typename Runs::Table>()...};
        constexpr std::array sizes{u32{Runs::Table::bytes}...};
        u32 total = 0;
        for (std::size_t i = 0; i < user; ++i) total += first_users[i] == i ? sizes[i] : 0;
        return total;
    }

    static constexpr u32 bytes = bytes_before(sizeof...(Runs));

    template <class Table>
    static constexpr u32 offset_of = bytes_before(first_user<Table>());

    template <class Table>
    DEVICE static void fill_once(std::size_t user) {
        constexpr std::size_t owner = first_user<Table>();
        if (user == owner) Table::fill(shared_memory() + offset_of<Table>);
    }

    DEVICE static void fill() {
        std::size_t user = 0;
        (fill_once<typename Runs::Table>(user++), ...);
        __syncthreads();
    }
};

// The shuffle shows the compiler that a warp's lanes agree on it. Without that, skunk loses 4% on an H200.
DEVICE u32 team_in_block() { return __shfl_sync(whole_warp, threadIdx.x / team_size, 0); }

DEVICE void sync_team(u32 team) { sync_at(1 + team, team_size); }

// The team shares its ticket through global memory, because the tables may fill all of the shared memory.
DEVICE u32 draw_ticket(const Pass& pass, u32 team) {
    u32& drawn = pass.team_tickets[(blockIdx.x * blockDim.x + threadIdx.x) / team_size];
    sync_team(team);
    if (threadIdx.x % team_size == 0) drawn = atomicAdd(&pass.tickets->value, 1U);
    sync_team(team);
    return drawn;
}

// The base of a group: the operations that one kernel holds. A group with device data of its own declares
// another `Data`, which its operations get if they name it as theirs.
template <class... Runs>
struct Group {
    struct Data {};
    using Tables = TableLayout<Runs...>;

    static constexpr u32 threads = 512;
    static constexpr std::array operations{Runs::operation...};
    static constexpr std::array midstates{Runs::midstate...};
    static constexpr u32 table_operations = [] {
        u32 bits = 0;
        u32 place = 0;
        ((bits |= u32{Runs::Table::bytes != 0} << place++), ...);
        return bits;
    }();

    DEVICE static void run(u32 operation, Value& value, const Pass& pass, u32 nonce, const auto& data) {
        u32 index = 0;
        ((operation == index++ && (value = run_one<Runs>(value, pass, nonce, data), true)) || ...);
    }

private:
    template <class Run>
    DEVICE static Value run_one(const Value& value, const Pass& pass, u32 nonce, const auto& data) {
        if constexpr (requires { typename Run::Data; }) {
            return Run::run(value, pass, nonce, data);
        } else if constexpr (Run::Table::bytes == 0) {
            return Run::run(value, pass, nonce);
        } else {
            return Run::run(value, pass, nonce,
                            shared_memory() + Tables::template offset_of<typename Run::Table>);
        }
    }
};

template <class Hashes>
__global__ void __launch_bounds__(Hashes::threads, 1)
    run_fused_pass(const __grid_constant__ Pass pass, const __grid_constant__ typename Hashes::Data data) {
    Hashes::Tables::fill();
    const u32 team = team_in_block();
    const RouteLists& lists = pass.lists;
    if (pass.shift_changes != 0 && team % 2 != 0) sync_remaining_threads();
    while (true) {
        // Teams take the routes in turn, so that they are not all in the same hash at once.
        const u32 ticket = draw_ticket(pass, team);
        const u32 route = ticket % lists.routes;
        const u32 first = ticket / lists.routes * team_size;
        if (first >= lists.capacity) return;
        const u32 count = nonces_on_route(pass, route);
        if (first >= count) continue;

        const bool live = first + threadIdx.x % team_size < count;
        const u32 place = place_on_route(lists, route, live ? first + threadIdx.x % team_size : first);
        const Program& program = pass.programs[route];
        Value value = program.reads_header ? Value{} : load_value(&pass.values[place]);
#pragma unroll 1
        for (u32 i = 0; i < program.operations.size(); ++i) {
            if ((pass.shift_changes >> i & 1) != 0) sync_remaining_threads();
            sync_team(team);
            Hashes::run(program.operations[i], value, pass, pass.goal.first_nonce + place, data);
        }
        hand_on(pass, program, value, place, live);
    }
}

template <class Hashes>
class FusedKernel : public ChainKernel {
public:
    explicit FusedKernel(const Card& card)
        : grid_(resident_grid(card, run_fused_pass<Hashes>, Hashes::threads, Hashes::Tables::bytes)) {}

    Midstate midstate(u8 operation, const HeaderWords& header) const override {
        return Hashes::midstates[operation](header);
    }

    void start(const Pass& pass, cudaStream_t stream) const override {
        launch(run_fused_pass<Hashes>, grid_, stream, pass, data_);
    }

protected:
    void set_data(const typename Hashes::Data& data) { data_ = data; }

private:
    Grid grid_;
    typename Hashes::Data data_;
};

template <class Hashes, class Kernel = FusedKernel<Hashes>>
constexpr KernelKind kind_of(std::string_view name) {
    return {.name = name,
            .operations = Hashes::operations,
            .shared_bytes = Hashes::Tables::bytes,
            .table_operations = Hashes::table_operations,
            .load = [](const Card& card) -> std::unique_ptr<ChainKernel> {
                return std::make_unique<Kernel>(card);
            }};
}

}  // namespace lodeminer::cuda
