// What only a pretend GPU can show.

#include <gmock/gmock.h>

#include "algos/stages.hpp"
#include "cuda/chain/chain_search.hpp"
#include "cuda/intrinsics.cuh"

namespace lodeminer::cuda {
namespace {

using namespace stages;

TEST(Plan, FusesAsMuchAsTheCardsSharedMemoryAllows) {
    constexpr Chain chain{skein512, jh512, cubehash512, fugue512, streebog512, echo512};
    EXPECT_EQ(name_of(plan_chain(chain, 227 * 1024)), "wide");
    EXPECT_EQ(name_of(plan_chain(chain, 99 * 1024, {.shifts = true})), "fugue_streebog in shifts + plain");
    EXPECT_EQ(name_of(plan_chain(chain, 64 * 1024)), "aes + plain + plain");
}

TEST(Plan, RunsEachHashOfAChoiceOnceOnEveryRoute) {
    const Plan plan =
        plan_chain({keccak512, in_any_order({blake512, groestl512, whirlpool, echo512})}, 64 * 1024);
    for (u32 route = 0; route < Step::max_routes; ++route) {
        unsigned hashes = 0;
        for (const PlannedPass& pass : plan.at(1).passes) hashes += pass.programs[route].operations.size();
        EXPECT_EQ(hashes, 4);
    }
}

Chain order_by_version(const Header& header) {
    constexpr Step orders = in_any_order({blake512, whirlpool, echo512, bmw512});
    const Route route = orders.route_for(header.version());
    return Chain{std::vector<Step>{route.begin(), route.end()}};
}

TEST(ChainSearch, TakesANewOrderWithoutAllocating) {
    ChainSearch search{bind_card(0), order_by_version};
    search.load(Header{});
    setenv("LODEMINER_PRETEND_MEMORY_MB", "0", 1);
    EXPECT_THROW(allocate<u8>(), OutOfDeviceMemory);
    for (u32 version = 1; version < 24; ++version)
        EXPECT_NO_THROW(search.load(Header{}.with_version(version)));
    unsetenv("LODEMINER_PRETEND_MEMORY_MB");
}

TEST(Card, AsAGeForceHoldsNoMoreBlocksThanOneWould) {
    const Card whole = bind_card(0);
    EXPECT_TRUE(limited(whole, 100 * 1024).fast_doubles);
    EXPECT_FALSE(limited(whole, 99 * 1024).fast_doubles);
    // Of 228 KB, each block takes 1 KB more than it asks for.
    const auto blocks = [&](u32 kilobytes, u32 threads, u32 asked) {
        const u32 unpadded = std::min(2048 / threads, 228 / (asked + 1));
        return 228 * 1024 /
               (padded_shared_bytes(limited(whole, kilobytes * 1024), unpadded, threads, asked * 1024) +
                1024);
    };
    EXPECT_EQ(blocks(99, 256, 0), 6);
    EXPECT_EQ(blocks(64, 256, 0), 4);
    EXPECT_EQ(blocks(99, 64, 0), 24);
    EXPECT_EQ(blocks(99, 512, 32), 3);
    EXPECT_EQ(blocks(99, 512, 64), 1);
    EXPECT_EQ(blocks(64, 128, 48), 1);
}

// The second warp ends without coming to the barrier, once it has left its mark.
void wait_for_the_other_warp(u32* mark, u32* seen) {
    if (threadIdx.x < warp_size) {
        sync_remaining_threads();
        *seen += *mark;
        return;
    }
    for (int turn = 0; turn < 5; ++turn) __syncwarp();
    *mark = 1;
}

void wait_at_different_barriers() {
    if (threadIdx.x < warp_size) sync_remaining_threads();
    sync_at(1, 2 * warp_size);
}

TEST(PretendGpu, HoldsThreadsAtTheShiftBarrierUntilTheOthersComeOrEnd) {
    u32 mark = 0;
    u32 seen = 0;
    launch(wait_for_the_other_warp, {1, 2 * warp_size}, nullptr, &mark, &seen);
    EXPECT_EQ(seen, warp_size);
    EXPECT_THAT(
        [] { launch(wait_at_different_barriers, {1, 2 * warp_size}, nullptr); },
        testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("barrier that others never reach")));
}

}  // namespace
}  // namespace lodeminer::cuda
