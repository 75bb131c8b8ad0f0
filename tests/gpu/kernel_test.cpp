// Every algorithm's kernels against sph and the known answers.

#include <gtest/gtest.h>

#include <future>
#include <random>
#include <thread>

#include "lodeminer/hex.hpp"
#include "tests/algos/vectors.hpp"
#include "tests/gpu/cards.hpp"

namespace lodeminer::test {
namespace {

constexpr u64 last_nonce = NonceRange::nonce_count - 1;

struct Case {
    const Algorithm* algorithm;
    CardLimits limits;
};

std::vector<Case> cases() {
    std::vector<Case> all;
    for (const Algorithm& algorithm : algorithms()) {
        if (&*std::ranges::find(algorithms(), algorithm.scanhash, &Algorithm::scanhash) != &algorithm)
            continue;
        for (const CardLimits& limits : card_limits) all.push_back({&algorithm, limits});
    }
    return all;
}

std::string name_of(const testing::TestParamInfo<Case>& info) {
    std::string name{info.param.algorithm->name};
    std::ranges::replace(name, '-', '_');
    return name + "_" + std::string{info.param.limits.name};
}

std::vector<Solution> hash_on_all_cores(Check check, const Puzzle& puzzle, NonceRange nonces) {
    std::vector<Solution> all(nonces.size());
    const unsigned cores = std::thread::hardware_concurrency();
    std::vector<std::future<void>> threads;
    threads.reserve(cores);
    for (unsigned core = 0; core < cores; ++core) {
        threads.push_back(std::async(std::launch::async, [&, core] {
            for (u64 i = all.size() * core / cores; i < all.size() * (core + 1) / cores; ++i)
                all[i] = check_nonce(check, puzzle, nonces.begin + i);
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
    return all;
}

class EveryAlgorithm : public OnCard, public testing::WithParamInterface<Case> {
protected:
    void SetUp() override { open(GetParam().limits); }

    // One random header of each shape that the algorithm takes.
    std::vector<Puzzle> random_puzzles() {
        const auto bytes = [&](std::size_t size) {
            Bytes made(size);
            std::ranges::generate(made, [&] { return static_cast<u8>(random()); });
            return made;
        };
        const Header header{bytes(Header::plain_size)};
        const u32 flag = algorithm.conventions.knowledge_flag;
        std::vector<Puzzle> puzzles{{header.with_version(header.version() & ~flag), {}}};
        if (algorithm.conventions.header_roots) puzzles.push_back({Header{bytes(Header::extended_size)}, {}});
        if (flag != 0) {
            auto transactions = std::make_shared<Transactions>(Transactions{bytes(4), bytes(100'000)});
            while (transactions->size() < 2001) transactions->push_back(bytes(60 + random() % 700));
            puzzles.push_back({header.with_version(header.version() | flag), {}, transactions});
        }
        return puzzles;
    }

    std::vector<Solution> scan(const Puzzle& puzzle, NonceRange nonces,
                               std::optional<unsigned> tuning = std::nullopt) {
        return solutions_of(algorithm, *scanner, puzzle, nonces, tuning);
    }

    unsigned tunings() {
        scan({}, {});
        return static_cast<unsigned>(scanner->device().tunings().size());
    }

    const Algorithm& algorithm = *GetParam().algorithm;
    std::mt19937 random{1};
};

TEST_P(EveryAlgorithm, GivesTheKnownDigests) {
    for (const auto& [puzzle, answer] : digest_vectors(algorithm)) {
        const NonceRange nonce{answer.header.nonce(), u64{answer.header.nonce()} + 1};
        Puzzle exact = puzzle;
        exact.target = {answer.digest};
        ASSERT_EQ(scan(exact, nonce), std::vector{answer}) << to_hex(answer.header.bytes());
        for (const Digest& digest : scanner->device().digests(nonce)) ASSERT_EQ(digest, answer.digest);
    }
}

// A card scans each whole range. A pretend GPU scans both its ends and around the nonce that tests the
// comparison.
TEST_P(EveryAlgorithm, ReturnsTheKnownScans) {
    const std::vector<ScanVector> vectors = scan_vectors(algorithm);
    if (vectors.empty()) GTEST_SKIP() << "no complete scan is known";
    for (const ScanVector& known : vectors) {
        const auto around = [&](u64 nonce) {
            return NonceRange{std::max(nonce, known.nonces.begin + 40) - 40,
                              std::min(nonce + 40, known.nonces.end)};
        };
        const std::vector ends{around(known.nonces.begin), around(known.borderline_nonce),
                               around(known.nonces.end)};
        for (const NonceRange range : small ? ends : std::vector{known.nonces}) {
            std::vector<Solution> expected = known.solutions;
            std::erase_if(expected,
                          [&](const Solution& solution) { return !range.contains(solution.header.nonce()); });
            EXPECT_EQ(scan(known.puzzle, range), expected);
        }
    }
}

TEST_P(EveryAlgorithm, OffersEveryNonceOnceAtTheEdgesOfARange) {
    Puzzle puzzle = random_puzzles().back();
    puzzle.target = Target::one_in(1);
    unsigned turn = 0;
    for (const NonceRange range :
         {NonceRange{0, 1}, NonceRange{last_nonce, last_nonce + 1}, NonceRange{5, 36},
          NonceRange{0xffff, 0x10020}, NonceRange{0xffff00, 0x1000101},
          NonceRange{last_nonce - 126, last_nonce + 1}}) {
        EXPECT_EQ(scan(puzzle, range, turn++ % tunings()), reference_solutions(algorithm, puzzle, range))
            << "from " << range.begin;
    }
}

// A kernel of its own computes only part of the digest, so the scan is compared too, at a target easy enough
// that an error in one hash out of 256 shows many times over.
TEST_P(EveryAlgorithm, AgreesWithSphOnAMillionNonces) {
    for (Puzzle puzzle : random_puzzles()) {
        const u64 first = random() / 2;
        scan(puzzle, {});
        const bool is_dedicated = scanner->device().digests({0, 1}).empty();
        // Dedicated kernels are quick, and whirlpoolx needs this many to reach both of its kinds of warp.
        const u64 few = is_dedicated ? 5000 : 700;
        const NonceRange nonces{first, first + (small ? few : (1 << 20) + 77)};
        const std::vector<Solution> all = hash_on_all_cores(algorithm.check, puzzle, nonces);
        puzzle.target = Target::one_in(small ? 4 : 128);
        std::vector<Solution> expected = all;
        std::erase_if(expected,
                      [&](const Solution& solution) { return !puzzle.target.met_by(solution.digest); });

        for (unsigned tuning = 0; tuning < tunings(); ++tuning) {
            SCOPED_TRACE(scanner->device().tunings()[tuning]);
            EXPECT_TRUE(scan(puzzle, nonces, tuning) == expected);
            const std::vector<Digest> digests = scanner->device().digests(nonces);
            const auto [wrong, missed] = std::ranges::mismatch(digests, all, {}, {}, &Solution::digest);
            ASSERT_TRUE(is_dedicated || missed == all.end()) << "at nonce " << missed->header.nonce();
        }
    }
}

TEST_P(EveryAlgorithm, SaysWhenCandidatesOverflow) {
    scan({Header{}, Target::one_in(1)}, {});
    Device& device = scanner->device();
    device.start({0, Candidates::capacity});
    device.start({0, Candidates::capacity + 1});
    const Candidates full = device.finish();
    EXPECT_EQ(full.nonces.size(), Candidates::capacity);
    EXPECT_FALSE(full.overflowed);
    EXPECT_TRUE(device.finish().overflowed);
}

TEST_P(EveryAlgorithm, SkipsACancelledBatchWhole) {
    Device& device = scanner->device();
    for (unsigned tuning = 0; tuning < tunings(); ++tuning) {
        scan({Header{}, Target::one_in(1)}, {}, tuning);
        device.start({0, 33});
        EXPECT_EQ(device.finish().nonces.size(), 33);
        device.cancel();
        device.start({0, 500});
        const Candidates skipped = device.finish();
        EXPECT_TRUE(skipped.cancelled);
        EXPECT_TRUE(skipped.nonces.empty());
    }
}

INSTANTIATE_TEST_SUITE_P(, EveryAlgorithm, testing::ValuesIn(cases()), name_of);

}  // namespace
}  // namespace lodeminer::test
