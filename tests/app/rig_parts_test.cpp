#include <gmock/gmock.h>

#include <limits>

#include "app/devices.hpp"
#include "app/logging.hpp"
#include "app/miner/checkpoint.hpp"
#include "app/miner/orders.hpp"
#include "app/miner/rig_status.hpp"
#include "app/miner/supervisor.hpp"
#include "app/process.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::ExitedWithCode;

std::vector<GpuInfo> twenty_cards() {
    std::vector<GpuInfo> cards(20);
    for (int i = 0; i < 20; ++i) {
        cards[i] = {i, i % 2 == 0 ? "NVIDIA GeForce RTX 4090" : "NVIDIA H100 PCIe",
                    fmt::format("GPU-ab{:02}-cd", i), fmt::format("0000:{:02x}:00.0", i)};
    }
    return cards;
}

std::vector<int> selected(const DeviceSettings& settings) {
    std::vector<int> indices;
    for (const GpuInfo& card : select_gpus(twenty_cards(), settings)) indices.push_back(card.index);
    return indices;
}

TEST(Devices, AreNamedByIndexNameAddressOrUuid) {
    EXPECT_EQ(selected({}).size(), 20U);
    EXPECT_THAT(selected({{"19", "0", "0"}}), ElementsAre(19, 0, 0));
    EXPECT_THAT(selected({{"h100", "rtx4090#3", "RTX 4090"}}), ElementsAre(1, 4, 0));
    EXPECT_THAT(selected({{"0000:0b:00.0", "00000000:0C:00.0", "11:00.0", "00:00"}}),
                ElementsAre(11, 12, 17, 0));
    EXPECT_THAT(selected({{"GPU-ab07-cd", "gpu-AB18"}}), ElementsAre(7, 18));
    EXPECT_THAT(selected({.threads = 2}), ElementsAre(0, 1));
    EXPECT_THAT(selected({.selection = {"3", "5"}, .threads = 4}), ElementsAre(3, 5, 3, 5));
    for (const std::string missing :
         {"20", "-1", "gtx1070", "h100#11", "0001:0b:00.0", "GPU-ff", "GPU-ab1", "#", "d", "h", "rtx40"}) {
        EXPECT_THROW(selected({{missing}}), Failure) << missing;
    }
}

TEST(Devices, TheLastIntensityRepeats) {
    const auto slots = gpu_slots(twenty_cards(), {.intensities = {0, 20, 10}}, {});
    EXPECT_FALSE(slots.at(0).batch_size);
    EXPECT_EQ(slots.at(1).batch_size, 1U << 20);
    EXPECT_EQ(slots.at(19).batch_size, 1U << 10);
}

TEST(Devices, KeepTheirNumbersWhenOneVanishesBetweenRestarts) {
    std::vector<GpuInfo> known = twenty_cards();
    known.resize(2);
    GpuInfo survivor = known[1];
    survivor.index = 0;
    survivor.multiprocessors = 132;
    std::vector<int> opened;
    const GpuDriver driver{.open = [&](int index, const cuda::GpuOptions&) {
        opened.push_back(index);
        return nullptr;
    }};

    const auto slots = gpu_slots_again(known, {survivor}, {.intensities = {10, 20}}, driver);
    EXPECT_THROW(slots.at(0).open(), DeviceError);
    slots.at(1).open();
    EXPECT_THAT(opened, ElementsAre(0));
    EXPECT_EQ(slots[1].label, "GPU #1");
    EXPECT_EQ(slots[1].gpu->index, 1);
    EXPECT_EQ(slots[1].gpu->multiprocessors, 132);
    EXPECT_EQ(slots[1].batch_size, 1U << 20);
}

TEST(FaultHistory, ACardWaitsLongerEachTimeAndIsThenTriedEveryHour) {
    FaultHistory card;
    std::chrono::milliseconds now = 0s;
    EXPECT_EQ(card.rejoins_at(), now);
    for (const std::chrono::seconds wait : {1s, 2s, 4s, 8s}) {
        card.add("hung", now);
        EXPECT_FALSE(card.is_left_out(now));
        EXPECT_EQ(card.rejoins_at(), now += wait);
    }
    for (int hour = 0; hour < 100; ++hour) {
        card.add("hung", now += 5s);
        EXPECT_TRUE(card.is_left_out(now + 59min));
        EXPECT_FALSE(card.is_left_out(now += 1h));
    }
    card.add("blind", now + 11min);
    EXPECT_EQ(card.back_off(), 1s);
    EXPECT_EQ(card.count, 105);
}

TEST(Checkpoint, SurvivesAsOneLineOfText) {
    const ShareCounts shares{
        5, 4, 6, 3, 2, 1e20, std::numeric_limits<double>::infinity(), {{"a\n\"b", 4}}, {{"GPU #3", 5}}};
    const Checkpoint checkpoint{
        .workers = {{twenty_cards()[3], {9, 2, 1500ms, "hung"}, u64{1} << 62, 7, 1}, {}},
        .pools = {{shares, 8}},
        .former_pools = shares,
        .curve = {{{1s, 2e18, 3}}, 4s},
        .earning_has_stopped = true,
        .reloaded_config = "{\n}",
        .ordered_pool = 1};
    const std::string text = checkpoint.text();
    EXPECT_EQ(text.find('\n'), std::string::npos);
    const Checkpoint read = Checkpoint::from_text(text);
    EXPECT_EQ(read.text(), text);
    EXPECT_EQ(read.workers.at(0).hashes, u64{1} << 62);
    EXPECT_EQ(read.workers.at(0).faults.back_off(), 2s);
    EXPECT_EQ(read.pools.at(0).shares.reject_reasons, shares.reject_reasons);
    EXPECT_EQ(read.former_pools.accepted_from, shares.accepted_from);
    EXPECT_EQ(read.curve.points.at(0).hashes, 2e18);
}

TEST(RigStatus, SaysWhyACardIsOutAndCountsEachShareOnce) {
    const ShareCounts one{.accepted = 1, .accepted_from = {{"GPU #0", 1}}};
    const MinerSetup setup{.settings = {.pools = {{}}},
                           .slots = {{"GPU #0"}, {"GPU #0"}, {"GPU #1"}},
                           .checkpoint = {.workers = {{}, {}, {.faults = {7, 5, 60s, "hung"}}},
                                          .pools = {{one}, {one}},
                                          .former_pools = one}};
    const RigStatus rig =
        rig_status(setup, {{{.shares = one}}, 0, one}, {{.state = WorkerState::paused}, {}, {}}, 90s);
    EXPECT_EQ(rig.total_shares().accepted, 4);
    EXPECT_EQ(rig.workers[0].accepted + rig.workers[1].accepted, 4);
    EXPECT_EQ(rig.workers[0].trouble, "too hot for --max-temp");
    EXPECT_EQ(rig.workers[2].state, WorkerState::failed);
    EXPECT_EQ(rig.workers[2].trouble, "hung; tried again in 59 min 30 s");
}

// The child is a shell script. It has read its briefing, and `$socket` is its connection.
[[noreturn]] void supervise_and_exit(const std::string& script, unsigned silent_rounds = 60'000,
                                     std::chrono::milliseconds round = 2ms) {
    const std::string start = R"(
        socket=$LODEMINER_SUPERVISOR
        for line in supervisor name restarts crash checkpoint orders; do read -r -u "$socket" "$line"; done
        if [[ $crash ]]; then echo "$crash" >&2; exit; fi
    )";
    exit_now(supervise({"/bin/bash", {"bash", "-c", start + script}, "the orders", round, silent_rounds}));
}

TEST(SupervisorDeathTest, HandsEachChildTheOrdersAndTheLastWholeCheckpoint) {
    const std::string child = R"(
        long=$(printf %0300000d 7)
        if ((restarts == 0)); then printf 'first\n%s\nunfinished' "$long" >&"$socket"; fi
        if ((restarts == 1)); then kill -KILL $$; fi
        if ((restarts < 4)); then exit 75; fi
        [[ $checkpoint == "$long" && $orders == "the orders" && $supervisor == "$PPID" ]] && exit 2)";
    EXPECT_EXIT(supervise_and_exit(child), ExitedWithCode(2), "ended with 'Killed'; restarting");
}

TEST(SupervisorDeathTest, KillsASilentChildAndAtLastGivesUp) {
    EXPECT_EXIT(supervise_and_exit("exec sleep 600", 5), ExitedWithCode(3),
                "(.*answering; restarting\n){4}.*this is the end");
}

TEST(SupervisorDeathTest, DoesNotTakeManySignalsForALongSilence) {
    const std::string child = R"(
        trap '' HUP
        for count in {1..50}; do kill -HUP $PPID; sleep 0.002; done
        exit $((restarts == 0 ? 2 : 1))
    )";
    EXPECT_EXIT(supervise_and_exit(child, 5, 1min), ExitedWithCode(2), "");
}

TEST(SupervisorDeathTest, EndsAChildThatIgnoresTheRequestToStop) {
    EXPECT_EXIT(supervise_and_exit("trap '' TERM; kill -TERM $PPID; exec sleep 600"), ExitedWithCode(7), "");
}

TEST(Orders, CarryAnyBytesOnOneLine) {
    const std::string odd = "p\xff\n\"w";
    const Orders orders{
        {.arguments = {"lodeminer", "", odd}, .default_password = odd, .files = {{{odd, odd}, {{odd, odd}}}}},
        std::chrono::steady_clock::now()};
    EXPECT_EQ(orders.text().find('\n'), std::string::npos);
    const Orders read = Orders::from_text(orders.text());
    EXPECT_EQ(read.sources.arguments, orders.sources.arguments);
    EXPECT_EQ(read.sources.default_password, odd);
    EXPECT_EQ(read.sources.files->config.text, odd);
    EXPECT_EQ(read.sources.files->passwords.at(odd), odd);
    EXPECT_EQ(read.start, orders.start);
}

}  // namespace
}  // namespace lodeminer::app
