// What an operator can do to a rig: power limits, clocks and the event program. The cards and NVML are both
// pretend.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "program.hpp"
#include "tests/demo/stand_in_node.hpp"
#include "tests/monitor/helpers.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Levers : public testing::Test {
public:
    std::string mining(const std::string& more) const {
        return fmt::format("-a skein -u me --watchdog 0 -o {} {}", pool.url(), more);
    }

    // A script for --on-event that lists its events in `events`.
    std::string script(const std::string& more = "") const {
        const std::string path = scratch.write("on event;", fmt::format(R"sh(#!/bin/sh
echo "$LODEMINER_EVENT|$LODEMINER_CARD|$LODEMINER_CAUSE|$LODEMINER_PASS|$#" >>{}
{})sh",
                                                                        events, more));
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
        return "-c " + scratch.write("rig.json", Json::object({{"on-event", path}}).dump());
    }

    static bool comes_to_hold(const std::string& file, const std::string& text) {
        return eventually([&] { return read_file(file).contains(text); });
    }

    const demo::StratumPool pool = easy_pool("skein");
    const Scratch scratch;
    const std::string changes = scratch.write("changes", "");
    const std::string events = scratch.write("events", "");
    // NVML knows the first and the third card.
    Environment environment{{"LODEMINER_PRETEND_GPUS", "3"},
                            {"LD_LIBRARY_PATH", LODEMINER_FAKE_NVML_DIR},
                            {"FAKE_NVML_CHANGES", changes}};
};

TEST_F(Levers, NoCardIsChangedUnlessAsked) {
    Program program{mining("--shares-limit 1 --keep-clocks"), environment};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_EQ(read_file(changes), "");
}

TEST_F(Levers, EachCardGetsItsValuesInTheOrderOfDevicesAndLaterItsOldOnes) {
    Program program{
        mining("--shares-limit 1 -d 2,2,0,1 --plimit 50,150W --gpu-clock 0,1400 --mem-clock 810,0"),
        environment};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_EQ(read_file(changes),
              "0000:03:00.0 limit 100000\n0000:03:00.0 memory 810 810\n0000:01:00.0 limit "
              "150000\n0000:01:00.0 core 1400 1400\n"
              "0000:03:00.0 limit 222500\n0000:03:00.0 memory reset\n0000:01:00.0 limit 300000\n0000:01:00.0 "
              "core reset\n");
    EXPECT_THAT(
        program.errors(),
        ContainsRegex("GPU #2: the power limit is 100 W, the nearest.*GPU #1: NVML does not know it"));
}

TEST_F(Levers, TheLimitOutlastsACrashAndIsPutBackHoweverTheProgramEnds) {
    for (const int signal : {SIGTERM, SIGINT, SIGKILL}) {
        scratch.write("changes", "");
        Program program{mining("-d 0 --plimit 150"), environment};
        ASSERT_TRUE(program.prints("miner thread started"));
        kill(program.miner_pid(), SIGKILL);
        ASSERT_TRUE(program.prints("miner thread started", 2));
        EXPECT_EQ(read_file(changes), "0000:01:00.0 limit 150000\n");
        program.send(signal);
        EXPECT_TRUE(comes_to_hold(changes, "limit 150000\n0000:01:00.0 limit 300000\n")) << signal;
    }
}

TEST_F(Levers, KeepClocksLeavesThemAfterAnyCommand) {
    Program program{"--self-test -a skein --time-limit 1 --watchdog 0 -d 0 --plimit 150 --keep-clocks",
                    environment};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_EQ(read_file(changes), "0000:01:00.0 limit 150000\n");
}

TEST_F(Levers, WithoutTheRightOrWithoutNvmlItSaysSoAndMinesOn) {
    environment.erase("FAKE_NVML_CHANGES");
    Program refused{mining("--shares-limit 1 -d 0 --plimit 150"), environment};
    EXPECT_EQ(refused.exit_code(), 0);
    EXPECT_THAT(refused.errors(),
                HasSubstr("GPU #0: the power limit stays as it is: Insufficient Permissions"));

    // A real NVML must not be found, as it would obey.
    scratch.write("libnvidia-ml.so.1", "no library");
    environment["LD_LIBRARY_PATH"] = scratch.path("");
    Program without{mining("--shares-limit 1 -d 0 --plimit 150"), environment};
    EXPECT_EQ(without.exit_code(), 0);
    EXPECT_THAT(without.errors(), HasSubstr("power limits and clocks stay as they are"));
}

TEST_F(Levers, TheListOfCardsHasBothNumberings) {
    Program program{"-n", environment};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_THAT(
        program.errors(),
        ContainsRegex("GPU #0: [^\n]* \\(nvidia-smi: 1\\)\nGPU #1: [^\n]*0\n.*CUDA_DEVICE_ORDER=PCI_BUS_ID"));
}

TEST_F(Levers, ASlowEventProgramHearsOfFaultsAndHoldsNothingUp) {
    environment["LODEMINER_PRETEND_FAULT"] = "error cudaStreamSynchronize 0 0";
    environment["LODEMINER_PASS"] = "hunter2";
    const std::string waits_for_the_test = fmt::format("while [ -e {} ]; do sleep 0.1; done", events);
    Program program{mining("-d 0 " + script(waits_for_the_test)), environment};
    EXPECT_EQ(program.exit_code(), 5);
    EXPECT_TRUE(comes_to_hold(
        events,
        "card_left_out|GPU #0|cudaStreamSynchronize failed: an illegal memory access was encountered||0\n"));
    EXPECT_TRUE(comes_to_hold(events, "card_fault|GPU #0|cudaStreamSynchronize failed"));
}

TEST_F(Levers, TheEventProgramHearsWhenEarningStopsAndResumesAcrossACrash) {
    const Algorithm& skein = *find_algorithm("skein");
    const Endpoint port = free_endpoint();
    Program program{fmt::format("-a skein -u me --watchdog 0 -d 0 -R 1 -o stratum+tcp://{} {}", port.text(),
                                script("exit 3")),
                    environment};
    ASSERT_TRUE(comes_to_hold(events, "earning_stopped||no work from the pool"));
    ASSERT_TRUE(program.prints("exited with 3"));
    kill(program.miner_pid(), SIGKILL);

    const demo::StratumPool late{{.hash = [&](const Header& header) { return skein.hash(header).digest; },
                                  .conventions = skein.conventions,
                                  .port = port.port,
                                  .expected_hash_rate = 1e4}};
    EXPECT_TRUE(comes_to_hold(events, "earning_resumed||ok"));
    EXPECT_THAT(read_file(events), Not(ContainsRegex("stopped.*stopped")));
}

TEST_F(Levers, TheEventProgramHearsOfABlockEvenAsTheRunEnds) {
    const Algorithm& skein = *find_algorithm("skein");
    const StandInNode node{{.pool = {.hash = [&](const Header& header) { return skein.hash(header).digest; },
                                     .conventions = skein.conventions,
                                     .difficulty = 1e-6}}};
    Program program{
        fmt::format("-a skein --watchdog 0 -d 0 --shares-limit 1 --coinbase-addr me --block-dir {} -o {} {}",
                    scratch.path("blocks"), node.url(), script()),
        environment};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_TRUE(comes_to_hold(events, "block_found"));
}

}  // namespace
}  // namespace lodeminer::test
