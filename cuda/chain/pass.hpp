#pragma once

#include "cuda/chain/program.hpp"
#include "cuda/counters.hpp"

namespace lodeminer::cuda {

// A team is four warps, one for each of a multiprocessor's schedulers, that go through a program together and
// so share its instruction fetches. On an H200, zr5 runs at half the speed with each warp on its own.
constexpr u32 team_size = 4 * warp_size;
constexpr u32 most_teams_per_multiprocessor = 2048 / team_size;

// For each route, the places in the batch of the nonces that take it. With one route there is no list.
struct RouteLists {
    u32 routes = 1;
    u32 first_bit = 0;  // as in Step
    u32 capacity = 0;   // of each list; with one route, the size of the batch
    u32* places = nullptr;
    Counter* sizes = nullptr;
};

// What becomes of a value at the end of a leg.
enum class LegEnd : u8 { sort, compare, keep };

// The argument of one launch.
struct Pass {
    Goal goal;
    PreparedHeader header;
    Value* values;  // by place in the batch; carries each nonce from one pass to the next
    unsigned slot;  // as in Batch
    RouteLists lists;
    Counter* tickets;   // starts at zero; each ticket stands for one nonce for each thread of a team
    u32* team_tickets;  // for each team on the card, the one it drew last
    Programs programs;
    // The teams may work in two shifts, of which one runs table hashes while the other runs the rest. That
    // keeps less code hot at once. All wait for each other before operation i if bit i is set, and the odd
    // teams start one change late.
    u32 shift_changes;
    LegEnd leg_end;
    RouteLists next_lists;
};

// A kernel, loaded on one card.
class ChainKernel {
public:
    virtual ~ChainKernel() = default;

    // For a pass that begins with this operation on the header.
    virtual Midstate midstate(u8 /*operation*/, const HeaderWords& /*header*/) const { return {}; }
    // For a kernel that has device data of its own. No batch is in flight.
    virtual void prepare(const Puzzle& /*puzzle*/) {}
    virtual void start(const Pass& pass, cudaStream_t stream) const = 0;
};

}  // namespace lodeminer::cuda
