#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <queue>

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

    void prepare(const Puzzle& puzzle) override {
        EXPECT_TRUE(batches_.empty());
        ForwardingDevice::prepare(puzzle);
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

TEST(Scanner, ReportsTheBatchInFlightWhenStopped) {
    Scanner scanner = meddled(100, [](NonceRange, Candidates&) {});
    const ScanResult result =
        scanhash_skeincoin(scanner, {.puzzle = easy_puzzle(), .on_batch = [](u64) { return false; }});
    EXPECT_EQ(result.hashes, 200);
    EXPECT_EQ(result.solutions, reference_solutions(skein(), easy_puzzle(), {0, 200}).size());
}

TEST(BatchSizer, KeepsTwoBatchesOfTimeInFlightDespiteUnevenIntervals) {
    constexpr double rate = 3e9;
    BatchSizer sizer;
    u64 size = 0;
    for (int i = 0; i < 60; ++i) {
        size = std::max<u64>(sizer.size(), 32);
        sizer.record(
            size, BatchSizer::Seconds{20e-6 + static_cast<double>(size) / rate * (i % 2 == 0 ? 0.1 : 1.9)});
    }
    EXPECT_NEAR(static_cast<double>(size + sizer.size()) / rate / BatchSizer::batch_time.count(), 2, 0.2);
}

}  // namespace
}  // namespace lodeminer::test
