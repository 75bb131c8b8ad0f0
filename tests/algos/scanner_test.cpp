#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <queue>
#include <random>
#include <set>

#include "algos/families.hpp"
#include "tests/algos/forwarding_device.hpp"
#include "tests/algos/vectors.hpp"

namespace lodeminer::test {
namespace {

// The CPU, with each batch's candidates passed through a function first.
class MeddlingDevice final : public ForwardingDevice {
public:
    using Meddle = std::function<void(NonceRange, Candidates&)>;

    MeddlingDevice(u64 alignment, Meddle meddle) : alignment_(alignment), meddle_(std::move(meddle)) {}

    void prepare(const Puzzle& puzzle, unsigned tuning) override {
        EXPECT_TRUE(batches_.empty());
        ForwardingDevice::prepare(puzzle, tuning);
    }
    u64 batch_alignment() const override { return alignment_; }

    void start(NonceRange nonces) override {
        EXPECT_FALSE(nonces.empty());
        EXPECT_LT(batches_.size(), max_batches_in_flight);
        batches_.push(nonces);
        ForwardingDevice::start(nonces);
    }

    Candidates finish() override {
        Candidates candidates = ForwardingDevice::finish();
        meddle_(batches_.front(), candidates);
        batches_.pop();
        return candidates;
    }

private:
    std::queue<NonceRange> batches_;
    u64 alignment_;
    Meddle meddle_;
};

Scanner meddled(u64 batch_size, const MeddlingDevice::Meddle& meddle, u64 alignment = 1) {
    return Scanner{std::make_unique<MeddlingDevice>(alignment, meddle), batch_size};
}

const Algorithm& skein() { return *find_algorithm("skein"); }
Puzzle easy_puzzle() { return {Header{}, Target::one_in(3)}; }

TEST(Scanner, ReportsEachSolutionOnceAndInOrderThroughOverflows) {
    EXPECT_TRUE(rc::check([](bool at_the_end) {
        const auto any = [](u64 from, u64 to) { return *rc::gen::resize(100, rc::gen::inRange(from, to)); };
        const u64 size = any(0, 700);
        const u64 begin = at_the_end ? NonceRange::nonce_count - size : any(0, 100);
        const u64 room = any(1, 100);
        const auto overflow_early = [&](NonceRange, Candidates& candidates) {
            std::ranges::reverse(candidates.nonces);
            candidates.overflowed = candidates.nonces.size() > room;
            if (candidates.overflowed) candidates.nonces.resize(room);
        };
        Scanner scanner = meddled(any(1, 400), overflow_early, any(1, 70));
        const NonceRange nonces{begin, begin + size};
        RC_ASSERT(solutions_of(skein(), scanner, easy_puzzle(), nonces) ==
                  reference_solutions(skein(), easy_puzzle(), nonces));
    }));
}

TEST(Scanner, RefutesWrongRepeatedAndForeignNonces) {
    const std::vector<Solution> truth = reference_solutions(skein(), easy_puzzle(), {0, 200});
    Scanner scanner = meddled(100, [&](NonceRange batch, Candidates& candidates) {
        candidates.nonces = {truth.front().header.nonce(), truth.back().header.nonce()};
        for (u32 nonce = 0; nonce < batch.end; ++nonce) candidates.nonces.push_back(nonce);
    });
    std::vector<Solution> found;
    const ScanResult result = scanhash_skeincoin(
        scanner, {.puzzle = easy_puzzle(), .nonces = {0, 100}, .on_solution = [&](const Solution& solution) {
                      found.push_back(solution);
                  }});
    EXPECT_EQ(found, reference_solutions(skein(), easy_puzzle(), {0, 100}));
    EXPECT_EQ(result.wrong_results, 102 - found.size());
}

TEST(Scanner, GivesUpOnADeviceThatAlwaysOverflows) {
    Scanner scanner = meddled(100, [](NonceRange, Candidates& candidates) { candidates.overflowed = true; });
    EXPECT_THROW(scanhash_skeincoin(scanner, {.puzzle = easy_puzzle()}), DeviceError);
}

// A cancellation reaches the batches in any pattern, as on two streams.
TEST(Scanner, LosesAndRepeatsNothingWhenStoppedAndResumed) {
    EXPECT_TRUE(rc::check([](unsigned seed) {
        std::mt19937 random{seed};
        std::stop_source stop;
        Scanner scanner = meddled(1 + random() % 40, [&](NonceRange, Candidates& candidates) {
            if (random() % 8 == 0) candidates = {.cancelled = true};
            if (random() % 8 == 0) stop.request_stop();
        });
        std::vector<Solution> found;
        for (NonceRange left{0, 500}; !left.empty(); stop = {}) {
            const ScanRequest request{
                .puzzle = easy_puzzle(),
                .nonces = left,
                .on_solution = [&](const Solution& solution) { found.push_back(solution); },
                .on_progress = [&](u64) { return random() % 8 != 0; },
                .stop = stop.get_token()};
            left.take(scanhash_skeincoin(scanner, request).hashes);
        }
        RC_ASSERT(found == reference_solutions(skein(), easy_puzzle(), {0, 500}));
    }));
}

TEST(Scanner, CancelsTheQueuedBatchesWhenStopped) {
    std::stop_source stop;
    Scanner scanner = meddled(100, [&](NonceRange, Candidates&) { stop.request_stop(); });
    EXPECT_EQ(scanhash_skeincoin(scanner, {.puzzle = easy_puzzle(), .stop = stop.get_token()}).hashes, 100);
    EXPECT_EQ(scanhash_skeincoin(scanner, {.puzzle = easy_puzzle(), .stop = stop.get_token()}).hashes, 0);
    EXPECT_EQ(scanhash_skeincoin(scanner, {.puzzle = easy_puzzle(), .on_progress = [](u64) { return false; }})
                  .hashes,
              100 * Device::max_batches_in_flight / 2);
}

// A rate comes from the times of these reports, so none may hold back a batch that has ended.
TEST(Scanner, ReportsAllTheBatchesThatEndedAtOnce) {
    u64 ended = 0;
    u64 reported = 0;
    Scanner scanner = meddled(10, [&](NonceRange batch, Candidates&) { ended += batch.size(); });
    const auto on_progress = [&](u64 hashes) {
        reported += hashes;
        EXPECT_EQ(reported, ended);
        return true;
    };
    scanhash_skeincoin(scanner, {.nonces = {0, 2000}, .on_progress = on_progress});
    EXPECT_EQ(reported, 2000);
}

TEST(Scanner, TriesEveryTuningOnRealWorkOnceForAnAlgorithm) {
    struct Tunable : ForwardingDevice {
        std::vector<std::string> tunings() const override { return {"a", "b", "c"}; }
        void prepare(const Puzzle& puzzle, unsigned tuning) override {
            used.insert(tuning);
            ForwardingDevice::prepare(puzzle, tuning);
        }
        std::set<unsigned> used;
    };
    Scanner scanner{std::make_unique<Tunable>()};
    std::set<unsigned>& used = static_cast<Tunable&>(scanner.device()).used;
    std::vector<Solution> found;
    std::string report;
    const Puzzle puzzle{Header{}, Target::one_in(50)};
    const ScanResult result = scanhash_skeincoin(
        scanner, {.puzzle = puzzle,
                  .on_solution = [&](const Solution& solution) { found.push_back(solution); },
                  .on_progress = [&](u64) { return report.empty(); },
                  .on_tuned = [&](const std::string& text) { report = text; }});
    EXPECT_EQ(used.size(), 3);
    EXPECT_TRUE(found == reference_solutions(skein(), puzzle, {0, result.hashes}));

    scanhash_phi(scanner, {.nonces = {0, 1}});
    EXPECT_TRUE(scanner.is_tuning());
    used.clear();
    scanhash_skeincoin(scanner, {.nonces = {0, 1}});
    EXPECT_FALSE(scanner.is_tuning());
    EXPECT_TRUE(report.starts_with("keeps '" + scanner.device().tunings().at(*used.begin()))) << report;
}

// The rates are 100, 120 and 110 MH/s, at 200, 300 and 200 W. The energy counter moves ten times a second,
// and the host stalls once, in a trial of the fastest.
Tuner tuned_on_a_made_up_card(bool by_energy, bool counter_moves = true) {
    Tuner tuner{{"slow", "fast", "frugal"}, by_energy};
    double joules = 0;
    double reading = 0;
    bool has_stalled = false;
    for (int tick = 1; !tuner.done(); ++tick) {
        const unsigned tuning = tuner.current();
        const bool stalls = tuning == 1 && !std::exchange(has_stalled, true);
        joules += 0.01 * std::array{200, 300, 200}.at(tuning);
        if (tick % 10 == 0 && counter_moves) reading = joules;
        tuner.record(std::array{1'000'000, 1'200'000, 1'100'000}.at(tuning),
                     Tuner::Seconds{stalls ? 0.5 : 0.01}, by_energy ? std::optional{reading} : std::nullopt);
        tuner.pause();
    }
    return tuner;
}

TEST(Tuner, KeepsTheFastestDespiteAStall) {
    EXPECT_EQ(tuned_on_a_made_up_card(false).report(),
              "keeps 'fast': 'slow' 100 MH/s, 'fast' 120 MH/s, 'frugal' 110 MH/s");
}

TEST(Tuner, KeepsTheMostEfficientOrWithAStuckCounterTheFastest) {
    const Tuner tuner = tuned_on_a_made_up_card(true);
    EXPECT_EQ(tuner.current(), 2);
    EXPECT_TRUE(tuner.report().ends_with("'frugal' 110 MH/s and 0.55 MH/J")) << tuner.report();
    EXPECT_EQ(tuned_on_a_made_up_card(true, false).current(), 1);
}

TEST(BatchSizer, KeepsTwoBatchesOfTimeInFlightDespiteUnevenIntervals) {
    constexpr double rate = 3e9;
    BatchSizer sizer;
    u64 size = 0;
    for (int i = 0; i < 60; ++i) {
        size = std::max<u64>(sizer.nonces_in(BatchSizer::batch_time), 32);
        sizer.record(
            size, BatchSizer::Seconds{20e-6 + static_cast<double>(size) / rate * (i % 2 == 0 ? 0.1 : 1.9)});
    }
    EXPECT_NEAR(static_cast<double>(size + sizer.nonces_in(BatchSizer::batch_time)) / rate /
                    BatchSizer::batch_time.count(),
                2, 0.2);
}

}  // namespace
}  // namespace lodeminer::test
