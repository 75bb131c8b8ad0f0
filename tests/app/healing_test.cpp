#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <deque>

#include "program.hpp"
#include "tests/monitor/helpers.hpp"
#include "tests/support/data.hpp"
#include "words.hpp"

// The whole miner on pretend GPUs that fail.
namespace lodeminer::test {
namespace {

using testing::ContainsRegex;

class Healing : public testing::Test {
public:
    // On two cards unless -d says otherwise.
    Program& mine(const std::string& fault, bool once, const std::string& more = "",
                  const std::optional<std::string>& url = std::nullopt) {
        Environment environment{{"LODEMINER_PRETEND_GPUS", "2"}, {"LODEMINER_PRETEND_FAULT", fault}};
        if (once) environment["LODEMINER_PRETEND_ONCE"] = scratch.path(fault + more);
        return programs.emplace_back(
            fmt::format("-a skein -o {} --http 0 --watchdog 0 {}", url.value_or(pool.url()), more),
            environment);
    }

    // Waits until a restarted miner has both cards finding solutions, and returns its status.
    static Json recovery(const Program& program) {
        Json status;
        const auto mines = [&](int card) { return status["cards"][card]["hash_rate"].number() > 0; };
        EXPECT_TRUE(eventually([&] {
            status = program.status();
            return status.is_object() && status["restarts"].integer() > 0 && mines(0) && mines(1);
        })) << program.output()
            << program.errors();
        return status;
    }

    const demo::StratumPool pool = easy_pool("skein");
    const Scratch scratch;
    std::deque<Program> programs;
};

TEST_F(Healing, EachKindOfFaultIsReportedAndOvercome) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"error cudaStreamSynchronize 1 20", "cudaStreamSynchronize"},
        {"hang cudaStreamSynchronize 1 20", "hung"},
        {"wrong cudaStreamSynchronize 1 20", "5 results in a row failed the CPU check"},
        {"blind cudaStreamSynchronize 1 0", "self-test of skein failed"},
    };
    for (const auto& [fault, cause] : faults) {
        Program& program = mine(fault, true, fault.starts_with("hang") ? "--watchdog 4" : "");
        ASSERT_TRUE(program.prints("GPU #1 rejoins after 1 s"));
        recovery(program);
        EXPECT_THAT(program.output(),
                    ContainsRegex("GPU #1 \\(Pretend[^\n]*0000:02:00.0, GPU-[^\n]* failed: " + cause));
        programs.clear();
    }
    EXPECT_EQ(pool.counts().rejected(), pool.counts().stale);
}

TEST_F(Healing, NoCountGoesBackThroughAReloadAndAFault) {
    const Algorithm& skein = *find_algorithm("skein");
    const demo::StratumPool fickle{{.hash = [&](const Header& header) { return skein.hash(header).digest; },
                                    .conventions = skein.conventions,
                                    .difficulty = 1e-6,
                                    .disconnect_interval = std::chrono::milliseconds{700}}};
    const auto configure = [&](const std::string& url) {
        return scratch.write("rig.json", Json::object({{"algo", "skein"}, {"url", url}}).dump());
    };
    // The fault strikes once this file is gone.
    const std::string trigger = scratch.write("trigger", "");
    Program program{"--http 0 --watchdog 0 -R 1 -c " + configure(pool.url()),
                    {{"LODEMINER_PRETEND_GPUS", "2"},
                     {"LODEMINER_PRETEND_FAULT", "error cudaStreamSynchronize 1 0"},
                     {"LODEMINER_PRETEND_ONCE", trigger}}};
    std::array<double, 5> counts{};
    Json status;
    const auto watch_until = [&](const std::function<bool()>& condition) {
        return eventually([&] {
            status = program.status();
            if (!status.is_object()) return false;
            const std::array now{
                status["shares"]["accepted"].number(), status["cards"][0]["accepted"].number(),
                status["cards"][1]["accepted"].number(), status["pools"][0]["disconnects"].number(),
                static_cast<double>(status["history"].items().size())};
            for (std::size_t i = 0; i < now.size(); ++i)
                EXPECT_GE(now[i], std::exchange(counts[i], now[i])) << i;
            return condition();
        });
    };
    ASSERT_TRUE(watch_until([&] { return counts[1] > 0 && counts[2] > 0; }));
    configure(fickle.url());
    program.send(SIGHUP);
    ASSERT_TRUE(watch_until([&] { return counts[3] > 0 && counts[4] > 1; }));
    std::filesystem::remove(trigger);
    ASSERT_TRUE(watch_until(
        [&] { return status["restarts"].integer() > 0 && status["cards"][1]["state"] == "mining"; }));
    const double accepted = counts[0];
    ASSERT_TRUE(watch_until([&] { return counts[0] > accepted + 20; }));

    EXPECT_EQ(counts[0], counts[1] + counts[2]);
    EXPECT_EQ(status["cards"][1]["faults"].integer(), 1);
    EXPECT_THAT(status["cards"][1]["last_fault"].string(), testing::HasSubstr("illegal memory access"));
    EXPECT_TRUE(program.prints("(yes!) on GPU #1"));
}

TEST_F(Healing, EachCudaCallMayFailOnce) {
    std::vector<std::string> calls = words_of(
        "cudaGetDeviceProperties cudaDeviceGetAttribute cudaSetDevice cudaSetDeviceFlags cudaMemGetInfo "
        "cudaMalloc cudaMallocHost cudaMemcpy cudaEventCreateWithFlags cudaEventRecord cudaStreamWaitEvent "
        "cudaStreamCreateWithFlags "
        "cudaLaunchKernelEx cudaStreamSynchronize "
        "cudaFuncSetAttribute cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    const demo::StratumPool tribus = easy_pool("tribus", 64);
    for (const std::string& call : calls)
        mine("error " + call + " 1 0", true, "-d 1 --shares-limit 1 -a tribus", tribus.url());
    // These two also wait for their tables, before any batch.
    calls.insert(calls.end(), 2, "cudaStreamSynchronize");
    const demo::StratumPool zr5 = easy_pool("zr5", 16);
    mine("error " + calls.back() + " 1 0", true, "-d 1 --shares-limit 1 -a zr5", zr5.url());
    const demo::StratumPool whirlpoolx = easy_pool("whirlpoolx", 4096);
    mine("error " + calls.back() + " 1 0", true, "-d 1 --shares-limit 1 -a whirlpoolx", whirlpoolx.url());

    for (std::size_t i = 0; i < calls.size(); ++i) {
        EXPECT_EQ(programs[i].exit_code(), 0);
        EXPECT_TRUE(programs[i].prints(calls[i]) && programs[i].prints("accepted: "));
    }
}

TEST_F(Healing, ACardThatCannotBeDescribedDoesNotStopTheOthers) {
    Program& program = mine("error cudaDeviceGetAttribute 1 0", false);
    ASSERT_TRUE(program.prints("GPU #1: unidentified card"));
    ASSERT_TRUE(program.prints("Restarting the miner"));
    EXPECT_TRUE(program.prints("(yes!)", program.count("(yes!)") + 1));
}

TEST_F(Healing, CardsThatTheBuildDoesNotRunOnAreSkippedAndTheOthersKeepTheirIntensities) {
    const Environment cards{{"LODEMINER_PRETEND_GPUS", "4"},
                            {"LODEMINER_PRETEND_SM_0", "61"},
                            {"LODEMINER_PRETEND_SM_1", "75"},
                            {"LODEMINER_PRETEND_SM_2", "89"},
                            {"LODEMINER_PRETEND_SM_3", "120"}};
    Program program{fmt::format("-a skein -o {} --http 0 --watchdog 0 -i 8,9,10,11", pool.url()), cards};
    ASSERT_TRUE(program.prints("(yes!)", 3));
    EXPECT_EQ(program.status()["restarts"], Json{0});
    kill(program.miner_pid(), SIGKILL);
    recovery(program);
    EXPECT_EQ(program.count("GPU #0 (Pretend GPU 9000) is skipped: it is sm_61, and lodeminer needs sm_75"),
              1U);
    EXPECT_EQ(program.count("GPU #1 (Pretend GPU 9000) is skipped: this build has no code for sm_75"), 1U);
    EXPECT_TRUE(program.prints("GPU #2: Intensity set to 10,", 2));
    EXPECT_TRUE(program.prints("GPU #3: Intensity set to 11,", 2));
    EXPECT_EQ(program.count("failed"), 0U);
}

TEST_F(Healing, WithEveryCardSkippedOnlyTheDemoGoesOn) {
    const Environment needs_ptx{{"LODEMINER_PRETEND_SM_0", "120"}, {"LODEMINER_PRETEND_DRIVER", "13000"}};
    for (const std::string& options : {"-a skein -u me -o " + pool.url(), std::string{"--benchmark"}}) {
        Program program{options, needs_ptx};
        EXPECT_EQ(program.exit_code(), 1);
        EXPECT_THAT(program.output() + program.errors(),
                    ContainsRegex("sm_120 only with a driver for CUDA 13.1.*every card is skipped"));
    }
    EXPECT_TRUE(Program("--demo --http 0 -t 1", needs_ptx).prints("The demo uses the CPU"));
}

TEST_F(Healing, ACardThatKeepsFailingIsLeftOutAndTheLastOneEndsTheRun) {
    Program& pair = mine("error cudaLaunchKernelEx 1 0", false);
    Program& alone = mine("error cudaLaunchKernelEx 1 0", false, "-d 1");
    EXPECT_EQ(alone.exit_code(), 5);
    EXPECT_TRUE(alone.prints("No working card is left"));

    ASSERT_TRUE(pair.prints("GPU #1 has failed 5 times and is left out"));
    ASSERT_TRUE(pair.prints("1 miner thread started"));
    ASSERT_TRUE(pair.prints("(yes!)", pair.count("(yes!)") + 1));
    const Json status = pair.status();
    EXPECT_EQ(status["restarts"], Json{5});
    EXPECT_EQ(status["cards"][1]["state"], Json{"failed"});
}

TEST_F(Healing, TheTotalsSurviveARestart) {
    Program& program = mine("error cudaStreamSynchronize 1 300", true);
    ASSERT_TRUE(program.prints("Restarting the miner"));
    const Json status = recovery(program);
    ASSERT_TRUE(program.prints("(yes!)", program.count("(yes!)") + 1));
    program.send(SIGINT);
    EXPECT_EQ(program.exit_code(), 7);
    EXPECT_GT(status["cards"][1]["hashes"].integer(), 290);
    EXPECT_TRUE(program.prints(fmt::format("accepted: {}/", program.count("(yes!)"))));
}

TEST_F(Healing, AKilledMinerComesBackAndNoneOutlivesItsSupervisor) {
    Program& program = mine("", false);
    ASSERT_TRUE(program.prints("(yes!)"));
    kill(program.miner_pid(), SIGKILL);
    recovery(program);
    EXPECT_TRUE(program.prints("The miner process ended with 'Killed'; restarting"));

    const pid_t miner = program.miner_pid();
    program.send(SIGKILL);
    EXPECT_TRUE(eventually([&] { return !is_running(miner); }));
}

TEST_F(Healing, AnOutputThatIsFullOrClosedStopsNeitherMiningNorRestarts) {
    const std::string pipe = scratch.path("pipe");
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const Descriptor unread{open(pipe.c_str(), O_RDWR | O_NONBLOCK)};
    while (write(unread.get(), "x", 1) == 1) continue;

    for (const std::string& output : {pipe, std::string{}}) {
        const std::string file = scratch.write("rig.log", "");
        Program program{fmt::format("-a skein -o {} -u me --watchdog 0 --log-file {}", pool.url(), file),
                        {},
                        Program::pretend_program(),
                        {{1, output}, {2, output}}};
        const auto mines_after = [&](std::string_view line) {
            const std::string log = read_file(file);
            return log.find("(yes!)", log.find(line)) != std::string::npos;
        };
        ASSERT_TRUE(eventually([&] { return mines_after("Starting on"); }));
        EXPECT_EQ(std::filesystem::read_symlink(fmt::format("/proc/{}/fd/1", program.miner_pid())),
                  output.empty() ? "/dev/null" : output);
        kill(program.miner_pid(), SIGKILL);
        EXPECT_TRUE(eventually([&] { return mines_after("restarting"); })) << read_file(file);
        program.send(SIGINT);
        EXPECT_EQ(program.exit_code(), 7);
    }
}

TEST_F(Healing, ARestartDoesWithoutAPortOrALogFileThatIsNoLongerToBeHad) {
    const Endpoint api = free_endpoint();
    const std::string file = scratch.path("rig.log");
    Program& program = mine("", false, fmt::format("-b {} --log-file {}", api.text(), file));
    ASSERT_TRUE(program.prints("GPU #0: Pretend"));
    const pid_t miner = program.miner_pid();
    program.send(SIGSTOP);
    kill(miner, SIGKILL);
    std::optional<Listener> rival;
    ASSERT_TRUE(eventually([&] {
        try {
            rival.emplace(listen_on(api, "a test"));
            return true;
        } catch (const std::system_error&) {
            return false;
        }
    }));
    std::filesystem::remove(file);
    std::filesystem::create_directory(file);
    program.send(SIGCONT);
    recovery(program);
    EXPECT_TRUE(program.prints("mining without it", 2));
}

TEST_F(Healing, CtrlCEndsAMinerThatIsStuckInTheDriver) {
    for (const std::string fault : {"hang cudaGetDeviceCount 0 0", "hang cudaStreamSynchronize 1 20"}) {
        Program& program = mine(fault, true);
        ASSERT_TRUE(eventually([&] { return std::filesystem::exists(scratch.path(fault)); }));
        const pid_t miner = program.miner_pid();
        program.send(SIGINT);
        EXPECT_EQ(program.exit_code(), 7);
        EXPECT_TRUE(eventually([&] { return !is_running(miner); }));
    }
}

}  // namespace
}  // namespace lodeminer::test
