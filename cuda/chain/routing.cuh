#pragma once

#include "cuda/chain/pass.hpp"
#include "cuda/offer.cuh"

// How a nonce's value gets from one pass to the next.
namespace lodeminer::cuda {

DEVICE Value load_value(const Value* from) {
    Value value;
    unrolled<4>([&](auto i) {
        const uint4 quarter = reinterpret_cast<const uint4*>(from)[i];
        value[4 * i] = quarter.x;
        value[4 * i + 1] = quarter.y;
        value[4 * i + 2] = quarter.z;
        value[4 * i + 3] = quarter.w;
    });
    return value;
}

DEVICE void store_value(Value* to, const Value& value) {
    unrolled<4>([&](auto i) {
        reinterpret_cast<uint4*>(to)[i] = {value[4 * i], value[4 * i + 1], value[4 * i + 2],
                                           value[4 * i + 3]};
    });
}

DEVICE u32 nonces_on_route(const Pass& pass, u32 route) {
    if (pass.programs[route].idle()) return 0;
    if (pass.lists.routes == 1) return pass.lists.capacity;
    const u32 size = pass.lists.sizes[route].value;
    return size < pass.lists.capacity ? size : pass.lists.capacity;
}

DEVICE u32 place_on_route(const RouteLists& lists, u32 route, u32 index) {
    return lists.routes == 1 ? index : lists.places[route * lists.capacity + index];
}

// Called by the whole warp. Lanes on the same route share one atomic addition.
DEVICE void add_to_next_route(const Pass& pass, u32 first_word, u32 place, bool live) {
    const RouteLists& lists = pass.next_lists;
    const u32 route = live ? (first_word >> lists.first_bit) % lists.routes : lists.routes;
    const u32 companions = __match_any_sync(whole_warp, route);
    const u32 ahead = __popc(companions & ((1U << lane_index()) - 1));
    const u32 reserved = live && ahead == 0 ? atomicAdd(&lists.sizes[route].value, __popc(companions)) : 0;
    const u32 index = __shfl_sync(whole_warp, reserved, __ffs(static_cast<int>(companions)) - 1) + ahead;
    if (!live) return;
    if (index < lists.capacity) {
        lists.places[route * lists.capacity + index] = place;
    } else {
        // Shows as an overflow, so the batch is tried again in smaller pieces.
        atomicAdd(&pass.goal.findings->count, Candidates::capacity + 1);
    }
}

// Called by the whole warp; lanes that are not `live` have no nonce, but must join its shuffles.
DEVICE void hand_on(const Pass& pass, const Program& program, const Value& value, u32 place, bool live) {
    if (program.ends_leg && pass.leg_end == LegEnd::compare) {
        if (live) offer(pass.goal, pass.goal.first_nonce + place, value[7]);
        return;
    }
    if (live) store_value(&pass.values[place], value);
    if (program.ends_leg && pass.leg_end == LegEnd::sort) add_to_next_route(pass, value[0], place, live);
}

}  // namespace lodeminer::cuda
