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

// The ticket goes round through device memory, because a table may fill all of a small card's shared memory.
DEVICE u32 draw_ticket(const Pass& pass, u32 team) {
    u32& drawn = pass.team_tickets[(blockIdx.x * blockDim.x + threadIdx.x) / team_size];
    sync_team(team);
    if (threadIdx.x % team_size == 0) drawn = atomicAdd(&pass.tickets->value, 1U);
    sync_team(team);
    return drawn;
}

template <class Tables, class Run>
DEVICE bool run_if_named(Operation operation, Value& value, const Pass& pass, u32 nonce) {
    constexpr Operation own = Run::operation;
    if (operation.stage != own.stage || operation.input != own.input) return false;
    if constexpr (Run::Table::bytes == 0) {
        value = Run::run(value, pass, nonce);
    } else {
        value =
            Run::run(value, pass, nonce, shared_memory() + Tables::template offset_of<typename Run::Table>);
    }
    return true;
}

// The teams may work in two shifts, of which one runs table hashes while the other runs the rest. All wait
// for each other before operation i if bit i of `shift_changes` is set, and the odd teams start one change
// late.
template <u32 Threads, class... Runs>
__global__ void __launch_bounds__(Threads, 1)
    run_fused_pass(const __grid_constant__ Pass pass, const u32 shift_changes) {
    using Tables = TableLayout<Runs...>;
    Tables::fill();
    const u32 team = team_in_block();
    const RouteLists& lists = pass.lists;
    if (shift_changes != 0 && team % 2 != 0) sync_remaining_threads();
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
        Value value = program.reads_value() ? load_value(&pass.values[place]) : Value{};
#pragma unroll 1
        for (u32 i = 0; i < program.operations.size(); ++i) {
            if ((shift_changes >> i & 1) != 0) sync_remaining_threads();
            sync_team(team);
            (run_if_named<Tables, Runs>(program.operations[i], value, pass, pass.goal.first_nonce + place) ||
             ...);
        }
        hand_on(pass, program, value, place, live);
    }
}

template <u32 Threads, class... Runs>
class FusedKernel final : public ChainKernel {
public:
    static constexpr KernelKind kind(std::string_view name) {
        return {.name = name,
                .operations = operations,
                .shared_bytes = shared_bytes,
                .load = [](const Card& card) -> std::unique_ptr<ChainKernel> {
                    return std::make_unique<FusedKernel>(card);
                }};
    }

    explicit FusedKernel(const Card& card)
        : grid_(resident_grid(card, run_fused_pass<Threads, Runs...>, Threads, shared_bytes)) {}

    Midstate midstate(Stage stage, const HeaderWords& header) const override {
        Midstate midstate{};
        (Runs::prepare(stage, header, midstate), ...);
        return midstate;
    }

    void start(const Pass& pass, cudaStream_t stream) const override {
        launch(run_fused_pass<Threads, Runs...>, grid_, stream, pass, shift_changes(pass.programs));
    }

private:
    static bool uses_table(Operation operation) {
        return ((Runs::Table::bytes != 0 && operation == Runs::operation) || ...);
    }

    // In a long program, teams that drift overflow the instruction cache: on an H200, shifts gain phi 8%.
    // They cost 4 to 6% with four hashes or fewer, and 9% with zr5's many routes.
    static u32 shift_changes(const Programs& programs) {
        const auto& program = programs[0].operations;
        if (programs.size() > 1 || program.size() < 5) return 0;
        u32 changes = 0;
        for (u32 i = 0; i < program.size(); ++i) {
            if (uses_table(program[i]) != uses_table(program[(i == 0 ? program.size() : i) - 1]))
                changes |= 1U << i;
        }
        return changes;
    }

    static constexpr std::array operations{Runs::operation...};
    static constexpr u32 shared_bytes = TableLayout<Runs...>::bytes;

    Grid grid_;
};

}  // namespace lodeminer::cuda
