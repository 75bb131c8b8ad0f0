#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "program.hpp"
#include "tests/monitor/helpers.hpp"
#include "tests/support/data.hpp"

// The whole miner on sound pretend GPUs.
namespace lodeminer::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Mining : public testing::Test {
public:
    std::string options(std::string_view more = "") const {
        return fmt::format("-a skein -o {} -u me --watchdog 0 {}", pool.url(), more);
    }

    const demo::StratumPool pool = easy_pool("skein");
    const Scratch scratch;
};

TEST_F(Mining, SeventeenCardsAllFindSharesAndNoneIsInvalid) {
    Program program{options("--http 0"), {{"LODEMINER_PRETEND_GPUS", "17"}}};
    EXPECT_TRUE(eventually([&] {
        const Json cards = program.status()["cards"];
        const auto has_found = [](const Json& card) { return card["solutions"].integer() > 0; };
        return cards.is_array() && std::ranges::count_if(cards.items(), has_found) == 17;
    }));
    EXPECT_TRUE(program.prints("(yes!)", 17));
    EXPECT_TRUE(program.prints("GPU #16: Pretend GPU"));
    program.send(SIGTERM);
    EXPECT_EQ(program.exit_code(), 7);
    EXPECT_EQ(pool.counts().rejected(), pool.counts().stale);
    EXPECT_THAT(program.output(), HasSubstr("] 17 miner threads started, using 'skein' algorithm.\n"));
}

TEST_F(Mining, EndsAtItsLimitsAndLogsToAFile) {
    const std::string log = scratch.path("rig.log");
    Program by_shares{options("--shares-limit 3 -i 10 --log-file " + log)};
    Program by_time{options("--time-limit 1 --cpu -t 1")};
    EXPECT_EQ(by_shares.exit_code(), 0);
    EXPECT_EQ(by_time.exit_code(), 0);
    EXPECT_EQ(by_shares.count("accepted: "), 3U);
    EXPECT_TRUE(by_shares.prints("GPU #0: Intensity set to 10, 1024 cuda threads"));
    EXPECT_EQ(read_file(log), by_shares.output());
}

TEST_F(Mining, EachWayOfFailingHasItsCodeAndCause) {
    const Listener taken = listen_on({}, "a test");
    const auto expect = [](Program&& program, int code, const std::string& cause) {
        EXPECT_EQ(program.exit_code(), code) << cause;
        EXPECT_THAT(program.output() + program.errors(), ContainsRegex(cause));
    };
    expect(Program{options(), {{"LODEMINER_PRETEND_DRIVER", "0"}}}, 1,
           "no NVIDIA driver is installed.*--cpu");
    expect(Program{options(), {{"LODEMINER_PRETEND_DRIVER", "12020"}}}, 1, "driver is too old.*--cpu");
    expect(Program{options(), {{"LODEMINER_PRETEND_GPUS", "0"}}}, 1, "no CUDA device.*--cpu");
    expect(Program{options("-d 1")}, 4, "no card '1'");
    expect(Program{options("-d 1 -B --log-file " + scratch.path("rig.log"))}, 4, "no card '1'");
    expect(Program{options("-b " + taken.endpoint.text())}, 1, taken.endpoint.text());
    expect(Program{options("--log-file /dev/null/log")}, 1, "--log-file");
    expect(Program{"-a skein -r 0 -o stratum+tcp://" + free_endpoint().text()}, 2, "Giving up");
}

TEST_F(Mining, NoPasswordShowsInTheProcessListingOrTheLog) {
    Program program{options("-P -D -p hunter2 -o stratum+tcp://me:hunter3@" + free_endpoint().text()),
                    {{"LODEMINER_PASS", "hunter4"}}};
    ASSERT_TRUE(program.prints("(yes!)"));
    for (const pid_t pid : {program.pid(), program.miner_pid()}) {
        EXPECT_THAT(read_file(fmt::format("/proc/{}/cmdline", pid)), Not(HasSubstr("hunter")));
        EXPECT_THAT(read_file(fmt::format("/proc/{}/environ", pid)), Not(HasSubstr("hunter")));
    }
    EXPECT_EQ(program.count("hunter"), 0U);
}

TEST_F(Mining, SighupChangesThePoolForGoodAndABadFileChangesNothing) {
    const demo::StratumPool other = easy_pool("keccak");
    const auto configure = [&](std::string_view algorithm, const std::string& url) {
        return scratch.write("rig.json", Json::object({{"algo", algorithm}, {"url", url}}).dump());
    };
    Program program{"--watchdog 0 -c " + configure("skein", pool.url())};
    ASSERT_TRUE(program.prints("(yes!)"));
    configure("keccak", other.url());
    program.send(SIGHUP);
    ASSERT_TRUE(eventually([&] { return other.counts().accepted > 0; }));

    configure("kecak", pool.url());
    program.send(SIGHUP);
    ASSERT_TRUE(program.prints("keeping the old settings"));
    kill(program.miner_pid(), SIGKILL);
    EXPECT_TRUE(program.prints("Starting on " + other.url(), 2));
    EXPECT_EQ(pool.counts().connections, 1U);
}

TEST_F(Mining, EachChildHasTheProgramsNameAndWhatPipesGaveOnce) {
    const auto pipe_with = [&](const std::string& name, const std::string& text) {
        const std::string path = scratch.write(name, "");
        std::filesystem::remove(path);
        EXPECT_EQ(mkfifo(path.c_str(), 0600), 0);
        return std::pair{path, std::jthread{[path, text] { std::ofstream{path} << text; }}};
    };
    const auto password = pipe_with("password", "hunter2");
    const auto config = pipe_with("rig.json", Json::object({{"algo", "skein"}, {"url", pool.url()}}).dump());
    Program program{"--watchdog 0 -u me --pass-file " + password.first + " -c " + config.first};
    for (int child = 1; child <= 2; ++child) {
        ASSERT_TRUE(program.prints("Stratum difficulty set", child));
        std::string name;
        std::ifstream{fmt::format("/proc/{}/comm", program.miner_pid())} >> name;
        EXPECT_EQ(name, "lodeminer-prete");
        kill(program.miner_pid(), SIGKILL);
    }
}

TEST_F(Mining, SighupNamesWhatItCannotApplyAndASlowFileHoldsNothingUp) {
    const std::string file = scratch.write("rig.json", R"({"max-temp": 80})");
    Program program{options("--max-log-rate 1 -c " + file)};
    ASSERT_TRUE(program.prints("(yes!)"));
    scratch.write("rig.json", R"({"max-temp": 90, "timeout": 100})");
    program.send(SIGHUP);
    ASSERT_TRUE(program.prints("SIGHUP: the new --max-temp needs a restart"));

    std::filesystem::remove(file);
    ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
    program.send(SIGHUP);
    EXPECT_TRUE(program.prints("GPU #0: Pretend", program.count("GPU #0: Pretend") + 3));
    EXPECT_EQ(program.count("needs a restart"), 1U);
}

TEST_F(Mining, FindsTheFactorOfAPoolThatCountsOtherwise) {
    const Algorithm& keccak = *find_algorithm("keccak");
    for (const double factor : {128, 256}) {
        Conventions conventions = keccak.conventions;
        conventions.difficulty_factor = factor;
        const demo::StratumPool other{
            {.hash = [&](const Header& header) { return keccak.hash(header).digest; },
             .conventions = conventions,
             .difficulty = Target::one_in(2048).difficulty() * factor}};
        Program program{"-a keccak -u me --cpu -t 1 --shares-limit 200 -o " + other.url()};
        EXPECT_EQ(program.exit_code(), 0);
        EXPECT_TRUE(program.prints(fmt::format("counts difficulty with a factor of {}", factor)));
        EXPECT_LE(other.counts().low_difficulty, 1U);
    }
}

TEST_F(Mining, ASparePoolWhoseAlgorithmDoesNotFitStopsNothing) {
    const demo::StratumPool large = easy_pool("zr5");
    Program program{
        fmt::format("-o {} -a zr5 -u me -o {} -a skein --watchdog 0 --http 0", large.url(), pool.url()),
        {{"LODEMINER_PRETEND_MEMORY_MB", "1"}}};
    ASSERT_TRUE(program.prints("GPU #0: zr5 does not fit its memory"));
    ASSERT_TRUE(program.prints("(yes!)", 5));
    EXPECT_EQ(program.status()["pools"][0]["trouble"], Json{"no card has the memory for zr5"});
    EXPECT_EQ(program.count("Restarting"), 0U);
}

TEST_F(Mining, AFileSizeLimitDoesNotEndIt) {
    Program program{options("--http 0")};
    ASSERT_TRUE(program.prints("(yes!)"));
    const pid_t miner = program.miner_pid();
    const auto accepted = pool.counts().accepted;
    const rlimit nothing{};
    ASSERT_EQ(prlimit(miner, RLIMIT_FSIZE, &nothing, nullptr), 0);
    EXPECT_TRUE(eventually([&] { return pool.counts().accepted > accepted + 20; }));
    EXPECT_EQ(program.miner_pid(), miner);
}

TEST_F(Mining, ClosingItsTerminalEndsIt) {
    std::optional<Descriptor> terminal{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    ASSERT_EQ(unlockpt(terminal->get()), 0);
    Program program{options(), {}, Program::pretend_program(), {{0, ptsname(terminal->get())}}};
    ASSERT_TRUE(program.prints("(yes!)"));
    program.send(SIGHUP);
    ASSERT_TRUE(program.prints("SIGHUP: reloaded 1 pool"));
    terminal.reset();
    program.send(SIGHUP);
    EXPECT_EQ(program.exit_code(), 7);
}

TEST_F(Mining, LongAfterItsTerminalHasClosedSighupReloads) {
    std::optional<Descriptor> terminal{posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    ASSERT_EQ(unlockpt(terminal->get()), 0);
    Program program{
        options("--max-log-rate 1"), {}, Program::pretend_program(), {{0, ptsname(terminal->get())}}};
    ASSERT_TRUE(program.prints("(yes!)"));
    terminal.reset();
    ASSERT_TRUE(program.prints("GPU #0: Pretend", program.count("GPU #0: Pretend") + 13));
    program.send(SIGHUP);
    EXPECT_TRUE(program.prints("SIGHUP: reloaded 1 pool"));
}

TEST_F(Mining, TheApiSwitchesPoolsAndQuits) {
    const demo::StratumPool other = easy_pool("skein");
    const Endpoint api = free_endpoint();
    Program program{options(fmt::format("-o {} --api-remote -b {}", other.url(), api.text()))};
    ASSERT_TRUE(program.prints("(yes!)"));
    EXPECT_THAT(ask(api, "summary"), HasSubstr("ALGO=skein;GPUS=1;"));
    EXPECT_THAT(ask(api, "seturl|nonsense://"), HasSubstr("fail"));
    EXPECT_THAT(ask(api, "switchpool"), HasSubstr("ok"));
    EXPECT_TRUE(eventually([&] { return other.counts().accepted > 0; }));
    EXPECT_THAT(ask(api, "quit"), HasSubstr("bye"));
    EXPECT_EQ(program.exit_code(), 1);
}

TEST_F(Mining, APoolSetThroughTheApiKeepsItsPlaceAndItsSharesOverARestart) {
    const demo::StratumPool other = easy_pool("skein");
    const Endpoint api = free_endpoint();
    Program program{options("--http 0 --max-log-rate 1 --api-remote -b " + api.text())};
    const auto accepted = [&] {
        const Json count = program.status()["pools"][1]["shares"]["accepted"];
        return count.is_null() ? 0 : count.integer();
    };
    ASSERT_TRUE(program.prints("(yes!)"));
    ASSERT_THAT(ask(api, "seturl|" + other.url()), HasSubstr("ok"));
    ASSERT_TRUE(eventually([&] { return accepted() >= 20; }));
    // Between two rate lines the miner reports to its supervisor.
    ASSERT_TRUE(program.prints("GPU #0: Pretend", program.count("GPU #0: Pretend") + 2));

    kill(program.miner_pid(), SIGKILL);
    ASSERT_TRUE(program.prints("Starting on " + other.url(), 2));
    ASSERT_TRUE(program.prints("(yes!)", program.count("(yes!)") + 1));
    const std::string log = program.output();
    const std::size_t first_share = log.find("accepted: ", log.rfind("Starting on " + other.url()));
    EXPECT_GT(std::stoi(log.substr(first_share + std::strlen("accepted: "))), 20);
}

TEST_F(Mining, AHotCardPausesWhileTheOtherMines) {
    Program program{options("--max-temp 60 --http 0"),
                    {{"LODEMINER_PRETEND_GPUS", "2"}, {"LD_LIBRARY_PATH", LODEMINER_FAKE_NVML_DIR}}};
    EXPECT_TRUE(eventually([&] {
        const Json cards = program.status()["cards"];
        return cards[0]["state"] == Json{"paused"} && cards[1]["state"] == Json{"mining"};
    })) << program.output();
}

TEST_F(Mining, GoesIntoTheBackground) {
    const std::string log = scratch.path("rig.log");
    Program program{options("-B --shares-limit 1 --time-limit 120 --log-file " + log)};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_TRUE(eventually([&] { return read_file(log).find("Shares limit") != std::string::npos; }));
}

TEST(Demo, UsesTheCpuWhenThereIsNoGpuAndSaysSo) {
    Program program{"--demo -a zr5 -t 1 --http 0 --shares-limit 3 --time-limit 120",
                    {{"LODEMINER_PRETEND_DRIVER", "0"}}};
    EXPECT_EQ(program.exit_code(), 0);
    EXPECT_THAT(program.output(),
                ContainsRegex("no NVIDIA driver.*uses the CPU.*Demo summary: zr5 at .*, 3 accepted"));
}

}  // namespace
}  // namespace lodeminer::test
