#include "mining/crew.hpp"

#include <gmock/gmock.h>

#include <set>

#include "fakes.hpp"
#include "lodeminer/hex.hpp"
#include "tests/monitor/helpers.hpp"

namespace lodeminer::mining {
namespace {

using namespace test;
using testing::HasSubstr;

class CrewTest : public testing::Test, public ShareSink {
public:
    void post(Share share) override { shares.add(std::move(share)); }
    void want_work() override {}
    void TearDown() override { crew.reset(); }

    void hire(const std::vector<DeviceSlot>& slots, Seconds batch_timeout = Seconds{0}) {
        board.emplace(slots.size());
        crew.emplace(slots, CrewSettings{.batch_timeout = batch_timeout}, *board, *this, log,
                     [this](const Fault& fault) { faults.add(fault); });
        for (std::size_t i = 0; i < slots.size(); ++i) crew->start(i);
    }

    bool mines(const std::shared_ptr<const Job>& job) {
        board->replace(job);
        return eventually([&] { return std::ranges::count(shares.items(), job, &Share::job) >= 20; });
    }

    bool reaches(WorkerState state, std::size_t worker = 0) {
        return eventually([&] { return (*crew)[worker].status().state == state; });
    }

    Fault first_fault() {
        EXPECT_TRUE(eventually([&] { return !faults.items().empty(); }));
        return faults.items().at(0);
    }

    void expect_sound_and_distinct_shares() {
        crew.reset();
        std::set<std::string> headers;
        for (const auto& [job, index, solution, finder] : shares.items()) {
            const Puzzle puzzle = job->puzzle(index);
            EXPECT_EQ(solution.header, puzzle.header.with_nonce(solution.header.nonce()));
            EXPECT_EQ(find_algorithm(job->algorithm())->hash(solution.header), solution);
            EXPECT_TRUE(puzzle.target.met_by(solution.digest));
            EXPECT_TRUE(headers.insert(to_hex(solution.header.bytes())).second);
        }
    }

    Recorder<Share> shares;
    Recorder<Fault> faults;
    Recorder<std::string> lines;
    const Log log{[this](LogLevel, std::string_view line) { lines.add(std::string{line}); }};
    std::atomic<bool> flawed = false;
    std::optional<WorkBoard> board;
    std::optional<Crew> crew;
};

TEST_F(CrewTest, NoShareIsFoundTwiceWhenJobsRepeatOrHaveOnePuzzle) {
    hire({fake_gpu(), fake_gpu(), fake_gpu()});
    for (const int space : {1, 1, 2, 1, 2, 2}) {
        ASSERT_TRUE(mines(fake_job(static_cast<u8>(space), space == 1 ? 1 : 1000, "skein", 1024)));
    }
    expect_sound_and_distinct_shares();
    EXPECT_TRUE(faults.items().empty());
}

TEST_F(CrewTest, FollowsTheJobsAlgorithmAndTestsItFirst) {
    hire({fake_gpu()});
    ASSERT_TRUE(mines(fake_job(1, 10, "skein")));
    ASSERT_TRUE(mines(fake_job(2, 10, "keccak")));
    expect_sound_and_distinct_shares();
    EXPECT_THAT(lines.items(), testing::ElementsAre("GPU #0: passed the self-test of skein",
                                                    "GPU #0: passed the self-test of keccak"));
}

TEST_F(CrewTest, RestsWithoutWorkAndWhilePaused) {
    hire({fake_gpu()});
    ASSERT_TRUE(mines(fake_job(1, 1, "skein", 1024)));
    EXPECT_TRUE(eventually([&] { return crew->hash_rate() > 0; }));

    (*crew)[0].set_paused(true);
    ASSERT_TRUE(reaches(WorkerState::paused));
    EXPECT_EQ(crew->hash_rate(), 0);
    const std::size_t before = shares.items().size();
    EXPECT_EQ((*crew)[0].status().solutions, before);
    (*crew)[0].set_paused(false);
    EXPECT_TRUE(eventually([&] { return shares.items().size() > before; }));

    board->withdraw();
    ASSERT_TRUE(reaches(WorkerState::waiting_for_work));
    EXPECT_EQ(crew->hash_rate(), 0);
    expect_sound_and_distinct_shares();
}

TEST_F(CrewTest, ACardThatFailsItsSelfTestDoesNotMine) {
    hire({fake_gpu(lose_odd_nonces)});
    board->replace(fake_job(1, 10));
    EXPECT_THAT(first_fault().cause, HasSubstr("self-test of skein failed"));
    EXPECT_TRUE(shares.items().empty());
}

TEST_F(CrewTest, AFaultNamesTheCardAndLeavesTheOthersMining) {
    const auto break_down = [&](Candidates&) {
        if (flawed) throw DeviceError("an illegal address");
    };
    hire({fake_gpu(), fake_gpu(break_down)});
    flawed = true;
    ASSERT_TRUE(mines(fake_job(1, 10, "skein", 1024)));
    EXPECT_EQ(first_fault().worker, 1U);
    EXPECT_EQ((*crew)[1].status().state, WorkerState::failed);
    EXPECT_THAT(lines.items(),
                testing::Contains("GPU #0 (Fake, 0000:01:00.0, GPU-fake) failed: an illegal address"));
    EXPECT_TRUE(mines(fake_job(2, 10, "skein", 1024)));
}

TEST_F(CrewTest, ARunOfWrongResultsIsAFaultAndNoneIsSent) {
    hire({fake_cpu(report_neighbours)});
    board->replace(fake_job(1, 10));
    EXPECT_EQ(first_fault().cause, "5 results in a row failed the CPU check");
    EXPECT_THAT(lines.items().at(0),
                testing::MatchesRegex("GPU #0: result for .{8} does not validate on CPU!"));
    expect_sound_and_distinct_shares();
}

TEST_F(CrewTest, AnOccasionalWrongResultIsOnlyCounted) {
    hire({fake_cpu([](Candidates& found) {
        if (found.nonces.size() > 1) found.nonces.push_back(found.nonces.front());
    })});
    board->replace(fake_job(1, 10));
    EXPECT_TRUE(eventually([&] { return (*crew)[0].status().wrong_results > 20; }));
    expect_sound_and_distinct_shares();
    EXPECT_TRUE(faults.items().empty());
}

TEST_F(CrewTest, ACardThatFindsNothingIsAFault) {
    hire({fake_cpu([](Candidates& found) { found.nonces.clear(); })});
    board->replace(fake_job(1, 10));
    EXPECT_THAT(first_fault().cause, HasSubstr("no results where"));
}

TEST_F(CrewTest, AtAHardTargetEasierFindsAreCheckedAndNotSent) {
    hire({fake_gpu()});
    board->replace(fake_job(1, 10, "skein", 1e30));
    EXPECT_TRUE(eventually([&] { return (*crew)[0].status().right_results >= 2; }));
    EXPECT_EQ((*crew)[0].status().solutions, 0U);
    EXPECT_TRUE(shares.items().empty());
}

TEST_F(CrewTest, ACardSitsOutAnAlgorithmThatDoesNotFitItAndMinesTheOthers) {
    const Algorithm* const large = find_algorithm("keccak");
    const auto open_small = [&] { return std::make_unique<SmallDevice>(large->check); };
    board.emplace(1);
    crew.emplace(std::vector<DeviceSlot>{{"GPU #0", GpuInfo{}, open_small}},
                 CrewSettings{.algorithms = {find_algorithm("skein"), large}}, *board, *this, log,
                 [this](const Fault& fault) { faults.add(fault); });
    crew->start(0);
    ASSERT_TRUE(mines(fake_job(1, 10)));
    EXPECT_FALSE(board->can_mine("keccak"));
    EXPECT_TRUE(board->can_mine("skein"));
    board->replace(fake_job(2, 10, "keccak"));
    ASSERT_TRUE(reaches(WorkerState::waiting_for_work));
    EXPECT_TRUE(mines(fake_job(3, 10)));
    EXPECT_THAT(lines.items(), testing::Contains("GPU #0: keccak does not fit its memory: no room").Times(1));
    EXPECT_TRUE(faults.items().empty());
}

TEST(CheckTarget, FollowsTheRateSoThatABlindCardIsCaughtWithinAMinute) {
    using namespace std::chrono_literals;
    CheckTarget check;
    Clock::time_point now;
    check.resume(now);
    for (const double rate : {3e9, 1e8, 0.85e8, 1.2e8, 1.6e10}) {
        for (int batch = 0; batch < 250; ++batch) check.record(now += 10ms, static_cast<u64>(rate / 100));
        const double finds_per_second = rate / check.target().hashes_per_solution();
        EXPECT_NEAR(finds_per_second, 1, 0.25);
        EXPECT_LT(Worker::max_missed_finds / finds_per_second, 55);
        check.resume(now += 1h);
    }
}

TEST_F(CrewTest, TheWatchdogReportsAHungBatch) {
    hire({fake_gpu([&](Candidates&) {
             if (!shares.items().empty()) flawed.wait(false);
         })},
         Seconds{0.2});
    board->replace(fake_job(1, 10));
    EXPECT_TRUE(first_fault().hung);
    EXPECT_EQ(crew->hash_rate(), 0);
    flawed = true;
    flawed.notify_all();
}

TEST_F(CrewTest, TheWatchdogWaitsForKernelsToLoadButNotForAPuzzleToBePrepared) {
    struct SlowDevice : ForwardingDevice {
        explicit SlowDevice(std::atomic<bool>& given) : released(given) {}
        void load(const Kernels& kernels, Check check, const Header& header) override {
            std::this_thread::sleep_for(Seconds{0.5});
            ForwardingDevice::load(kernels, check, header);
        }
        void prepare(const Puzzle& /*puzzle*/, unsigned /*tuning*/) override {
            released = false;
            released.wait(false);
            throw DeviceError("released");
        }
        std::atomic<bool>& released;
    };
    flawed = true;
    DeviceSlot slot = fake_gpu();
    slot.open = [&] { return std::make_unique<SlowDevice>(flawed); };
    hire({slot}, Seconds{0.1});
    board->replace(fake_job(1, 10));
    EXPECT_TRUE(first_fault().hung);
    EXPECT_FALSE(flawed);
    EXPECT_FALSE(crew->stop(Seconds{0.01}));
    ASSERT_TRUE(eventually([&] { return !flawed; }));
    flawed = true;
    flawed.notify_all();
    EXPECT_TRUE(crew->stop(Seconds{60}));
}

TEST(RateMeter, AveragesOverItsWindowAndForgetsLongRests) {
    using namespace std::chrono_literals;
    RateMeter meter{10s};
    Clock::time_point now;
    const auto work = [&](int tenths, u64 hashes) {
        meter.resume(now);
        for (int i = 0; i < tenths; ++i) meter.record(now += 100ms, hashes);
    };
    EXPECT_EQ(meter.rate(), 0);
    work(5, 100);
    EXPECT_DOUBLE_EQ(meter.rate(), 1000);
    now += 1500ms;
    work(10, 100);
    EXPECT_DOUBLE_EQ(meter.rate(), 500);
    work(120, 300);
    EXPECT_DOUBLE_EQ(meter.rate(), 3000);
    now += 5s;
    work(1, 200);
    EXPECT_DOUBLE_EQ(meter.rate(), 2000);
}

}  // namespace
}  // namespace lodeminer::mining
