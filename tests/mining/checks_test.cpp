#include <gmock/gmock.h>

#include <random>

#include "fakes.hpp"
#include "mining/benchmark.hpp"
#include "mining/range_scan.hpp"
#include "mining/self_test.hpp"

// The benchmark, the self-test and the range scan, on sound devices and on flawed ones.
namespace lodeminer::mining {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Algorithm& skein() { return *find_algorithm("skein"); }

BenchmarkResult benchmark(const std::vector<DeviceSlot>& slots) {
    return run_benchmark(slots, {samples_of(skein()).front(), Seconds{0.2}, Seconds{0}}, silent_log());
}

TEST(Benchmark, MeasuresEachDeviceOnEnoughSolutions) {
    const BenchmarkResult result = benchmark({fake_gpu(), fake_gpu()});
    ASSERT_EQ(result.failure, std::nullopt);
    ASSERT_EQ(result.devices.size(), 2U);
    for (const Measurement& device : result.devices) EXPECT_GE(device.expected_solutions, 240);
    EXPECT_DOUBLE_EQ(result.hash_rate(), result.devices[0].hash_rate() + result.devices[1].hash_rate());
}

TEST(Benchmark, AWrongKernelPostsNoRate) {
    const auto lose_most = [](Candidates& found) {
        std::erase_if(found.nonces, [](u32 nonce) { return nonce % 3 != 0; });
    };
    for (const DeviceSlot& slot :
         {fake_gpu(lose_odd_nonces), fake_cpu(lose_most), fake_cpu(report_neighbours)}) {
        const BenchmarkResult result = benchmark({fake_gpu(), slot});
        EXPECT_NE(result.failure, std::nullopt);
        EXPECT_EQ(result.hash_rate(), 0);
    }
}

TEST(Benchmark, OneWrongResultIsEnoughToFail) {
    const BenchmarkResult result = benchmark({fake_cpu([done = false](Candidates& found) mutable {
        if (!std::exchange(done, true)) found.nonces.push_back(0);
    })});
    EXPECT_EQ(result.failure, "GPU #0: 1 of its results failed the CPU check");
}

TEST(Benchmark, ChanceIsPlausibleAndHalfOrDoubleIsNot) {
    std::mt19937 random{1};
    for (const double expected : {240.0, 1000.0, 1e6}) {
        std::poisson_distribution<u64> chance{expected};
        for (int i = 0; i < 20'000; ++i) ASSERT_TRUE(is_plausible(chance(random), expected));
        for (const double factor : {0.0, 0.6, 1.5}) {
            EXPECT_FALSE(is_plausible(static_cast<u64>(expected * factor), expected));
        }
    }
}

TEST(Samples, CoverBothZr5ModesAndBothPhi2Headers) {
    EXPECT_EQ(samples_of(skein()).size(), 1U);
    EXPECT_TRUE(samples_of(*find_algorithm("phi2")).at(1).puzzle.header.extended());
    const std::vector<Sample> zr5 = samples_of(*find_algorithm("zr5"));
    EXPECT_EQ(zr5.at(0).puzzle.header.version() & 0x8000, 0U);
    EXPECT_NE(zr5.at(1).puzzle.header.version() & 0x8000, 0U);
    EXPECT_EQ(zr5.at(1).name(), "zr5 (proof of knowledge)");
}

TEST(SelfTest, PassesEveryAlgorithmOnASoundDevice) {
    Scanner scanner{open_cpu()};
    for (const Algorithm& algorithm : algorithms()) {
        EXPECT_NO_THROW(quick_self_test(scanner, algorithm));
        EXPECT_GE(thorough_self_test(scanner, algorithm, Seconds{0.01}), 67U);
    }
}

TEST(SelfTest, CatchesLostAndWrongSolutions) {
    for (const Flaw& flaw : {Flaw{lose_odd_nonces}, Flaw{report_neighbours}}) {
        Scanner scanner{fake_gpu(flaw).open()};
        EXPECT_THAT([&] { quick_self_test(scanner, skein()); },
                    ThrowsMessage<DeviceError>(HasSubstr("where sph has")));
    }
}

TEST(SelfTest, CatchesTheLossOfTheLastNonce) {
    Scanner scanner{fake_gpu([](Candidates& found) { std::erase(found.nonces, 0xffffffff); }).open()};
    EXPECT_THAT([&] { thorough_self_test(scanner, skein(), Seconds{0}); },
                ThrowsMessage<DeviceError>(HasSubstr("ffffffff-ffffffff")));
}

TEST(SelfTest, CatchesAChainThatMissesItsKnownAnswer) {
    Algorithm mislabelled = skein();
    mislabelled.known_answer = find_algorithm("keccak")->known_answer;
    Scanner scanner{open_cpu()};
    EXPECT_THAT([&] { quick_self_test(scanner, mislabelled); },
                ThrowsMessage<DeviceError>(HasSubstr("known answer")));
}

std::vector<Solution> scan(const std::vector<DeviceSlot>& slots, const Puzzle& puzzle, NonceRange nonces) {
    std::vector<Solution> found;
    scan_range(slots, skein(), puzzle, nonces, [&](const Solution& solution) { found.push_back(solution); });
    return found;
}

TEST(RangeScan, SeveralDevicesGiveEverySolutionInOrder) {
    constexpr u64 top = NonceRange::nonce_count;
    for (const auto& [odds, nonces] :
         {std::pair{1, NonceRange{0, 20'001}}, {50, {top - 40'001, top}}, {1, {7, 8}}}) {
        const Puzzle puzzle{Header{}, Target::one_in(odds)};
        std::vector<Solution> expected;
        for (u64 nonce = nonces.begin; nonce < nonces.end; ++nonce) {
            const Solution hashed = skein().hash(puzzle.header.with_nonce(static_cast<u32>(nonce)));
            if (puzzle.target.met_by(hashed.digest)) expected.push_back(hashed);
        }
        EXPECT_TRUE(scan({fake_gpu(), fake_gpu(), fake_gpu()}, puzzle, nonces) == expected);
    }
}

TEST(RangeScan, OneWrongDeviceEndsItForAll) {
    const Puzzle puzzle{Header{}, Target::one_in(50)};
    EXPECT_THAT([&] { scan({fake_gpu(), fake_cpu(report_neighbours)}, puzzle, NonceRange::all()); },
                ThrowsMessage<DeviceError>(HasSubstr("GPU #0 failed: result for")));
}

}  // namespace
}  // namespace lodeminer::mining
