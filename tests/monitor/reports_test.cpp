#include <gmock/gmock.h>

#include "helpers.hpp"
#include "monitor/card_table.hpp"
#include "monitor/health.hpp"
#include "monitor/site.hpp"
#include "sample_rig.hpp"
#include "support/json.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Page get(std::string_view path, const RigStatus& rig = test::sample_rig()) {
    return page_at(path, [&] { return test::snapshot_of(rig); });
}

TEST(Status, GivesTotalsCardsPoolsAndHistory) {
    const Json status = Json::parse(get("/status").body);
    EXPECT_EQ(status["hash_rate"].number(), 3e9);
    EXPECT_EQ(status["credited_rate"].number(), 2.9e9);
    EXPECT_EQ(status["shares"]["reject_reasons"].dump(), R"({"Job not found":2,"Low difficulty":1})");
    EXPECT_EQ(status["cards"].items()[0]["hashes_per_joule"].number(), 8e6);
    EXPECT_EQ(status["pools"][1]["state"].string(), "mining");
    EXPECT_EQ(status["history"].items().size(), 60);
}

TEST(Status, WhatIsUnknownIsNull) {
    const Json status = Json::parse(get("/status").body);
    EXPECT_TRUE(status["cards"][1].has("celsius") && status["cards"][1]["celsius"].is_null());
    EXPECT_TRUE(status["watts"].is_null()) << "one card's power is not the rig's";
}

TEST(Status, TwoThreadsOnOneCardDrawItsPowerOnce) {
    RigStatus rig = test::sample_rig();
    rig.workers[1].gpu = rig.workers[0].gpu;
    const Json status = Json::parse(get("/status", rig).body);
    EXPECT_EQ(status["cards"].items().size(), 1);
    EXPECT_EQ(status["watts"].number(), 250);
    EXPECT_EQ(status["hashes_per_joule"].number(), 12e6);
}

TEST(Status, OutsideTextStaysText) {
    const std::string text = "\"}</script>\n\\ Zürich";
    EXPECT_EQ(Json::parse(get("/status", test::rig_full_of(text)).body)["pools"][1]["name"].string(), text);
}

TEST(Metrics, AreInBaseUnitsAndLeaveOutWhatIsUnknown) {
    const std::string metrics = get("/metrics").body;
    for (const char* line :
         {"lodeminer_hashes_per_second 3000000000", R"(lodeminer_card_fan_ratio{gpu="0"} 0.55)",
          R"(lodeminer_card_core_clock_hertz{gpu="0"} 2610000000)",
          R"(lodeminer_pool_round_trip_seconds{pool="1",name="spare"} 0.042)",
          R"(lodeminer_pool_shares_total{pool="1",name="spare",result="stale"} 4)",
          "# TYPE lodeminer_pool_shares_total counter"}) {
        EXPECT_THAT(metrics, HasSubstr(std::string{"\n"} + line + "\n"));
    }
    EXPECT_THAT(metrics, Not(HasSubstr(R"(celsius{gpu="2"})")));
}

TEST(Metrics, ReasonsThatAreSpelledAlikeMakeOneSample) {
    RigStatus rig = test::sample_rig();
    rig.pools[0].shares.reject_reasons = {{"\xff\"", 1}, {"\\xff\"", 2}};
    EXPECT_THAT(get("/metrics", rig).body, HasSubstr(R"(reason="\\xff\""} 3)"));
}

TEST(Health, FailsOnlyWhenNothingIsEarned) {
    RigStatus rig = test::sample_rig();
    const auto health = [&] {
        return std::to_string(get("/health", rig).status) + " " + get("/health", rig).body;
    };
    EXPECT_EQ(health(), "200 ok\n");
    rig.workers[0].state = WorkerState::failed;
    EXPECT_EQ(health(), "200 only 1 of 2 cards mining\n");
    rig.workers[1].state = WorkerState::paused;
    EXPECT_EQ(health(), "503 no card is mining\n");
    rig.pools[1].state = PoolState::waiting_to_retry;
    EXPECT_EQ(health(), "503 no work from the pool\n");
    rig.pools[1].trouble = "no work from the pool: login refused";
    EXPECT_EQ(health(), "503 no work from the pool: login refused\n");
}

TEST(Health, APoolThatDoesNotPayShowsEverywhereAsText) {
    RigStatus rig = test::sample_rig();
    rig.pools[0].trouble = "an idle pool's trouble is not the rig's";
    EXPECT_EQ(get("/health", rig).status, 200);
    rig.pools[1].trouble = "every share is rejected: a\nb";
    const std::string summary = R"(every share is rejected: a\x0ab)";
    EXPECT_EQ(get("/health", rig).status, 503);
    EXPECT_EQ(get("/health", rig).body, summary + "\n");
    const Json status = Json::parse(get("/status", rig).body);
    EXPECT_FALSE(status["earning"].boolean());
    EXPECT_EQ(status["health"].string(), summary);
    EXPECT_THAT(get("/metrics", rig).body, HasSubstr("\nlodeminer_earning 0\n"));
    EXPECT_THAT(get("/metrics", rig).body, HasSubstr(R"(lodeminer_health_info{summary="every share is)"));
    EXPECT_EQ(card_table(test::snapshot_of(rig)).back(), "Not earning: " + summary);
}

TEST(Health, IsLoggedOnceWhenItFailsForMoreThanAMomentAndWhenItReturns) {
    test::LogRecorder logged;
    HealthLog health{logged.log()};
    RigStatus rig = test::sample_rig();
    for (const char sample : std::string_view{"..x...xxxxxx....."}) {
        rig.pools[1].trouble = sample == 'x' ? "every share is unanswered" : "";
        health.note(test::snapshot_of(rig));
    }
    EXPECT_EQ(logged.text(), "Not earning: every share is unanswered\nEarning again\n");
}

TEST(Health, WarnsEveryHourOfSharesThatTakeLongerUnlessTheyAreANodesBlocks) {
    test::LogRecorder logged;
    HealthLog health{logged.log()};
    Snapshot snapshot = test::snapshot_of(test::sample_rig());
    PoolStatus& pool = snapshot.rig.pools[1];
    pool.hashes_per_share = pool.hashes_per_block = 150 * 365.25 * 86400 * 3e9;
    for (int second = 0; second < 7000; ++second) health.note(snapshot);
    pool.url = "http://node.example:14022";
    for (int second = 0; second < 7000; ++second) health.note(snapshot);
    const std::string warning =
        "At this rate a share for spare takes 150 years on average; use a port with a lower difficulty, or "
        "--suggest-diff\n";
    EXPECT_EQ(logged.text(), warning + warning);
}

TEST(Status, AndTheMetricsGiveEachCardsSharesFaultsAndThrottling) {
    RigStatus rig = test::sample_rig();
    rig.workers[0].faults = 2;
    rig.workers[0].last_fault = "hung";
    const Json card = Json::parse(get("/status", rig).body)["cards"][0];
    EXPECT_EQ(Json::array({card["accepted"], card["rejected"], card["faults"], card["last_fault"],
                           card["throttled_by"]})
                  .dump(),
              R"([10,1,2,"hung",["power_limit"]])");
    for (const char* line :
         {R"(card_shares_total{gpu="0",result="rejected"} 1)", R"(card_faults_total{gpu="0"} 2)",
          R"(card_last_fault_info{gpu="0",cause="hung"} 1)",
          R"(card_throttled{gpu="0",reason="power_limit"} 1)",
          R"(lodeminer_shares_total{result="accepted"} 20)", "expected_share_seconds 20\n"}) {
        EXPECT_THAT(get("/metrics", rig).body, HasSubstr(line));
    }
}

TEST(Status, GivesEachCardsErrorRate) {
    RigStatus rig = test::sample_rig();
    rig.workers[0].right_results = 30;
    rig.workers[0].wrong_results = 10;
    EXPECT_EQ(Json::parse(get("/status", rig).body)["cards"][0]["error_rate"].number(), 0.25);
    EXPECT_THAT(get("/metrics", rig).body, HasSubstr(R"(lodeminer_card_error_ratio{gpu="0"} 0.25)"));
}

TEST(Site, HasNoOtherPages) { EXPECT_EQ(get("/status/more").status, 404); }

TEST(CardTable, LinesUpAndSaysWhatIsUnknown) {
    RigStatus rig = test::sample_rig();
    rig.workers[1].faults = 3;
    rig.workers[1].last_fault = "hung";
    rig.workers[1].since_last_fault = 90s;
    rig.workers[0].right_results = 99;
    rig.workers[0].wrong_results = 1;
    rig.workers[1].wrong_results = 0;
    EXPECT_THAT(
        card_table(test::snapshot_of(rig)),
        ElementsAre("GPU  Card                             Rate    Power    Efficiency     Temp      Fan"
                    "       Core     Memory   Errors  Acc/Rej/Wrong  Faults  State",
                    "  0  NVIDIA GeForce RTX 4090  2000.00 MH/s    250 W  8000.00 kH/J     61 C     55 %"
                    "   2610 MHz  10251 MHz   1.00 %         10/1/1       0  mining",
                    "  2  NVIDIA GeForce RTX 4090  1000.00 MH/s  unknown       unknown  unknown  unknown"
                    "    unknown    unknown   0.00 %         10/1/0       3  mining",
                    HasSubstr("     Total                    3000.00 MH/s  unknown       unknown"),
                    "  0  throttled by power_limit", "  2  last fault 1 min 30 s ago: hung",
                    "Expected time to a share: 20 s; to a block: 1 d 3 h"));
}

TEST(Power, ComesFromTheEnergyCounterWhereThatMoves) {
    const CardReading earlier{.watts = 90, .joules = 1000};
    CardReading later{.taken = earlier.taken + 4s, .watts = 100, .joules = 2000};
    EXPECT_EQ(mean_watts(earlier, later), 250);
    EXPECT_EQ(mean_watts({}, later), 100);
    later.joules = 10;
    EXPECT_EQ(mean_watts(earlier, later), 100);
    EXPECT_EQ(hashes_per_joule(1e9, 250), 4e6);
    EXPECT_EQ(hashes_per_joule(1e9, 0), std::nullopt);
}

}  // namespace
}  // namespace lodeminer::monitor
