#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>

#include "helpers.hpp"
#include "monitor/text_commands.hpp"
#include "monitor/text_records.hpp"
#include "sample_rig.hpp"
#include "support/version.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class TextApi : public testing::Test {
protected:
    std::string ask(std::string_view request, Access access = Access::read) {
        const TextReply reply = commands.answer(request, access);
        if (reply.afterwards) reply.afterwards();
        return reply.bytes;
    }

    bool record(const std::string& action) {
        actions.push_back(action);
        return action != "pool 7";
    }

    Snapshot snapshot = test::snapshot_of(test::sample_rig());
    std::vector<std::string> actions;
    test::LogRecorder logged;
    TextCommands commands{
        [this] { return snapshot; },
        {.switch_pool =
             [this](auto index) { return record(index ? "pool " + std::to_string(*index) : "next"); },
         .set_url = [this](const std::string& url) { return record(url); },
         .quit = [this] { record("quit"); }},
        logged.log()};
};

TEST_F(TextApi, Summary) {
    EXPECT_EQ(ask("summary"),
              "NAME=lodeminer;VER=" + std::string{version()} +
                  ";API=1.9;ALGO=skein;GPUS=2;KHS=3000000.00;SOLV=1;ACC=20;REJ=3;ACCMN=10.000;"
                  "DIFF=16307.420939;NETKHS=0;POOLS=2;WAIT=10;UPTIME=120;TS=1800000060|\0"s);
}

TEST_F(TextApi, ThreadsNeverGiveAnUnknownTemperatureAsZero) {
    EXPECT_EQ(
        ask("threads"),
        "GPU=0;BUS=1;CARD=NVIDIA GeForce RTX 4090;TEMP=61.0;POWER=250000;FAN=55;RPM=0;FREQ=2520;"
        "MEMFREQ=10501;GPUF=2610;MEMF=10251;KHS=2000000.00;KHW=8000.00000;PLIM=300000;ACC=12;REJ=1;HWF=0;"
        "I=25.6;THR=50331648|"
        "GPU=2;BUS=59;CARD=NVIDIA GeForce RTX 4090;TEMP=-1.0;POWER=0;FAN=0;RPM=0;FREQ=2520;"
        "MEMFREQ=10501;GPUF=0;MEMF=0;KHS=1000000.00;KHW=0.00000;PLIM=0;ACC=12;REJ=1;HWF=0;"
        "I=25.6;THR=50331648|\0"s);
}

TEST_F(TextApi, Pool) {
    EXPECT_EQ(
        ask("pool"),
        "POOL=spare;ALGO=skein;URL=stratum+tcp://spare.example:4933;USER=wallet.rig1;SOLV=1;ACC=15;REJ=2;"
        "STALE=4;H=1234567;JOB=1f;DIFF=0.500000;BEST=99.500000;N2SZ=4;N2=0x0000002a;PING=42;DISCO=6;"
        "WAIT=7;UPTIME=110;LAST=9|\0"s);
    for (const char* request : {"pool|0", "pool|0|", "pool|0|\r\n", "GET /pool/0\n"}) {
        EXPECT_THAT(ask(request), StartsWith("POOL=main;")) << request;
    }
    for (const char* request : {"pool|2", "pool|-1", "pool|x"}) EXPECT_EQ(ask(request), "\0"s) << request;
}

TEST_F(TextApi, Hardware) {
    EXPECT_EQ(hardware_records(snapshot, {"linux 6.1", 4, 40, 3000}),
              "GPU=0;BUS=1;CARD=NVIDIA GeForce RTX 4090;SM=890;MEM=24576;TEMP=61.0;FAN=55;RPM=0;FREQ=2520;"
              "MEMFREQ=10501;GPUF=2610;MEMF=10251;PST=P2;POWER=250000;PLIM=300000;VID=10de;PID=2684;NVML=1;"
              "NVAPI=-1;SN=1320921034567;BIOS=95.02.18.80.5F|"
              "GPU=2;BUS=59;CARD=NVIDIA GeForce RTX 4090;SM=890;MEM=24576;TEMP=-1.0;FAN=0;RPM=0;FREQ=2520;"
              "MEMFREQ=10501;GPUF=0;MEMF=0;PST=;POWER=0;PLIM=0;VID=0;PID=0;NVML=-1;NVAPI=-1;SN=;BIOS=|"
              "OS=linux 6.1;NVDRIVER=580.65.06;CPUS=4;CPUTEMP=40;CPUFREQ=3000|");
    EXPECT_THAT(ask("hwinfo"), HasSubstr("|OS=linux "));
}

TEST_F(TextApi, HistoryIsTheNewestFiftyInHashesPerSecond) {
    EXPECT_THAT(ask("histo|0"), StartsWith("GPU=0;H=1234567;KHS=2000000000.00;DIFF=16307.4;COUNT=2000000000;"
                                           "FOUND=0;ID=118;TS=1800000060|GPU=0;"));
    EXPECT_EQ(std::ranges::count(ask("histo"), '|'), 50);
    EXPECT_EQ(std::ranges::count(ask("histo|1"), '|'), 50);
    EXPECT_EQ(ask("histo|2"), "\0"s);
}

TEST_F(TextApi, WorksWithCpuThreadsAndNoPool) {
    snapshot = test::snapshot_of({.workers = {{}, {}}});
    EXPECT_THAT(ask("summary"), HasSubstr(";KHS=0.00;SOLV=0;ACC=0;REJ=0;ACCMN=0.000;DIFF=0.000000;"));
    EXPECT_THAT(ask("threads"), HasSubstr(";I=0.0;THR=0|GPU=1;BUS=-1;CARD=CPU;"));
    EXPECT_THAT(ask("hwinfo"), StartsWith("OS="));
    EXPECT_EQ(ask("pool"), "\0"s);
}

TEST_F(TextApi, AnUnknownCommandGetsNothing) {
    for (const char* request : {"", "|", "SUMMARY", "GET /", "POST /quit HTTP/1.1\r\n\r\nquit"}) {
        EXPECT_EQ(ask(request, Access::control), "") << request;
    }
    EXPECT_THAT(actions, IsEmpty());
}

TEST_F(TextApi, AnHttpRequestGetsAnHttpReplyUnlessAWebPageMayHaveSentIt) {
    const auto status = [&](const std::string& path, const std::string& header) {
        return ask("GET " + path + " HTTP/1.1\r\n" + header + "\r\n\r\n").substr(0, 12);
    };
    for (const char* host : {"localhost:4068", "192.168.1.7:4068", "[::1]:4068", "rig1", "rig1.local"})
        EXPECT_EQ(status("/summary", "Host: "s + host), "HTTP/1.1 200") << host;
    for (const char* header : {"Host: site.example:4068", "host:127.0.0.1.example", "Origin: null"})
        EXPECT_EQ(status("/summary", header), "HTTP/1.1 403") << header;
    EXPECT_EQ(status("/nothing", "Host: localhost"), "HTTP/1.1 404");
}

TEST_F(TextApi, ControlWorksWhenGranted) {
    EXPECT_EQ(ask("switchpool\n", Access::control), "ok|\0"s);
    EXPECT_EQ(ask("switchpool|7|", Access::control), "fail|\0"s);
    EXPECT_EQ(ask("seturl|stratum+tcp://user:x@new.example:1|\r\n", Access::control), "ok|\0"s);
    EXPECT_EQ(ask("quit", Access::control), "bye|\0"s);
    EXPECT_THAT(actions, ElementsAre("next", "pool 7", "stratum+tcp://user:x@new.example:1", "quit"));
    EXPECT_EQ(ask("help", Access::control),
              "summary\nthreads\npool\nhisto\nhwinfo\nseturl\nswitchpool\nquit\n|\0"s);
}

TEST_F(TextApi, ControlIsRefusedWithoutAGrantAndThroughGet) {
    for (const std::string command : {"quit", "switchpool|0", "seturl|user:secret@new.example"}) {
        EXPECT_EQ(ask(command), "fail|\0"s);
        EXPECT_THAT(ask("GET /" + command + " HTTP/1.1\r\n\r\n", Access::control),
                    testing::EndsWith("\nfail|"));
    }
    EXPECT_THAT(actions, IsEmpty());
    EXPECT_THAT(ask("help"), Not(HasSubstr("quit")));
    EXPECT_TRUE(logged.has("--api-allow W:"));
    EXPECT_EQ(std::ranges::count(logged.text(), '\n'), 1);
}

std::string separators_in(const Snapshot& snapshot) {
    std::string all = summary_record(snapshot) + thread_records(snapshot) + pool_record(snapshot, {}) +
                      hardware_records(snapshot, {});
    std::erase_if(all, [](char each) { return each >= ' ' && each != ';' && each != '=' && each != '|'; });
    return all;
}

TEST_F(TextApi, OutsideTextAddsNoFieldOrRecord) {
    EXPECT_EQ(separators_in(test::snapshot_of(test::rig_full_of(test::awkward_text))),
              separators_in(snapshot));
    EXPECT_TRUE(rc::check([&](const std::string& text) {
        RC_ASSERT(separators_in(test::snapshot_of(test::rig_full_of(text))) == separators_in(snapshot));
    }));
}

}  // namespace
}  // namespace lodeminer::monitor
