#include "monitor/history.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "sample_rig.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::chrono_literals;

// A rig of 3 GH/s whose past a test writes.
struct Timeline {
    RigStatus rig = test::sample_rig();
    History history;
    History::Seconds now{};

    Timeline() { history.add(rig, now, 0); }

    void pass(History::Seconds time, double credited_rate) {
        rig.pools[1].shares.credited_hashes += credited_rate * time.count();
        history.add(rig, now += time, 0);
    }
};

TEST(History, CreditIsAveragedOverItsWindow) {
    Timeline line;
    EXPECT_TRUE(line.history.chart().empty());
    for (int i = 0; i < 15; ++i) line.pass(1min, 3e9);
    for (int i = 0; i < 5; ++i) line.pass(1min, 0);
    EXPECT_DOUBLE_EQ(line.history.chart().back().credited_rate, 2e9);
    EXPECT_DOUBLE_EQ(line.history.chart().back().hash_rate, 3e9);
    EXPECT_DOUBLE_EQ(line.history.chart().front().age_seconds, 19 * 60);
}

TEST(History, CreditFromBeforeTheStartDoesNotCountAndADroppedPoolTakesNoneAway) {
    RigStatus rig = test::sample_rig();
    rig.pools[0].shares.credited_hashes = 1e15;
    History history;
    history.add(rig, 0s, 0);
    rig.former_pools = rig.pools[0].shares;
    rig.pools.erase(rig.pools.begin());
    history.add(rig, 1s, 0);
    rig.pools[0].shares.credited_hashes += 100;
    history.add(rig, 2s, 0);
    EXPECT_DOUBLE_EQ(history.chart().back().credited_rate, 50);
}

TEST(History, KeepsADayInBoundedMemory) {
    Timeline line;
    for (int i = 0; i < 3 * 24 * 120; ++i) line.pass(30s, 3e9);
    const std::vector<ChartPoint> chart = line.history.chart();
    EXPECT_LE(chart.size(), History::max_points);
    EXPECT_NEAR(chart.front().age_seconds / 3600, 24, 3);
    for (std::size_t i = 1; i < chart.size(); ++i)
        EXPECT_LE(chart[i - 1].age_seconds - chart[i].age_seconds, 600);
}

TEST(History, ThinningNeverChangesASteadyRate) {
    EXPECT_TRUE(rc::check([] {
        Timeline line;
        const auto gaps = *rc::gen::container<std::vector<int>>(10, rc::gen::inRange(1, 200));
        for (int i = 0; i < 400; ++i) line.pass(std::chrono::seconds{gaps[i % 10]}, 1e9);
        const std::vector<ChartPoint> chart = line.history.chart();
        RC_ASSERT(chart.back().age_seconds == 0);
        for (const ChartPoint& point : chart) RC_ASSERT(point.hash_rate == 3e9 && point.credited_rate == 1e9);
    }));
}

}  // namespace
}  // namespace lodeminer::monitor
