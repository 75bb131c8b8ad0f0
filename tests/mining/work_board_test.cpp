#include "mining/work_board.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "fakes.hpp"

namespace lodeminer::mining {
namespace {

using test::fake_job;

TEST(WorkBoard, GivesEachWorkerAWholePuzzleOfItsOwn) {
    WorkBoard board{3};
    board.replace(fake_job(1, ~u64{0}));
    for (u64 i = 0; i < 10; ++i) {
        const Work work = board.try_take().value();
        EXPECT_EQ(work.puzzle_index, i);
        EXPECT_EQ(work.nonces, NonceRange::all());
    }
}

TEST(WorkBoard, SplitsALonePuzzleSoThatEveryWorkerHasWorkAndMoreToPrepare) {
    constexpr std::size_t workers = 17;
    WorkBoard board{workers};
    board.replace(fake_job(1, 1));
    u64 next = 0;
    std::size_t pieces = 0;
    for (; const std::optional<Work> work = board.try_take(); ++pieces) {
        EXPECT_EQ(work->nonces.begin, std::exchange(next, work->nonces.end));
    }
    EXPECT_EQ(next, NonceRange::nonce_count);
    EXPECT_GE(pieces, 2 * workers);
}

TEST(WorkBoard, CarriesOnWhenASearchSpaceComesBack) {
    WorkBoard board{1};
    board.replace(fake_job(1, 100));
    Work first = board.try_take().value();
    board.replace(fake_job(2, 100));
    first.nonces.take(1000);
    board.give_back(first);

    const auto again = fake_job(1, 100);
    board.replace(again);
    const Work rest = board.try_take().value();
    EXPECT_EQ(rest.job, again);
    EXPECT_EQ(rest.puzzle_index, 0U);
    EXPECT_EQ(rest.nonces, (NonceRange{1000, NonceRange::nonce_count}));
    EXPECT_EQ(board.try_take()->puzzle_index, 1U);
}

TEST(WorkBoard, OnlyReplacingAndWithdrawingMakeWorkStale) {
    WorkBoard board{1};
    board.replace(fake_job(1, 5));
    const Work first = board.try_take().value();
    board.enqueue(fake_job(2, 5));
    EXPECT_FALSE(first.is_stale());
    board.replace(fake_job(3, 5));
    EXPECT_TRUE(first.is_stale());

    const Work second = board.try_take().value();
    board.withdraw();
    EXPECT_TRUE(second.is_stale());
    board.give_back(second);
    EXPECT_FALSE(board.try_take());
}

TEST(WorkBoard, AsksForWorkBeforeItRunsOut) {
    int shortages = 0;
    WorkBoard board{2, [&] { ++shortages; }};
    EXPECT_EQ(board.puzzles_wanted(), 4U);
    for (u8 space = 0; space < 5; ++space) board.enqueue(fake_job(space, 1));
    EXPECT_EQ(board.try_take()->job->search_space(), Digest{{0}});
    EXPECT_EQ(board.puzzles_wanted(), 0U);
    EXPECT_EQ(shortages, 0);
    EXPECT_EQ(board.try_take()->nonces, NonceRange::all());
    EXPECT_EQ(board.puzzles_wanted(), 1U);
    EXPECT_EQ(shortages, 1);
}

TEST(WorkBoard, WorkGivenBackToAQueuedJobIsHandedOutAgain) {
    WorkBoard board{1};
    board.enqueue(fake_job(1, 1));
    board.enqueue(fake_job(2, 1));
    const Work first = board.try_take().value();
    ASSERT_TRUE(board.try_take());
    board.give_back(first);
    EXPECT_EQ(board.try_take().value().job, first.job);
}

// Plays pool and workers at random, and at the end tries whatever is left.
class RandomRig {
public:
    static constexpr u8 spaces = 4;

    explicit RandomRig(unsigned seed) : random_(seed), held_(1 + random_() % 20), board_(held_.size()) {}

    // The ranges that were tried, by search space and puzzle.
    std::map<std::pair<u8, u64>, std::map<u64, u64>> play() && {
        for (int step = 0; step < 300; ++step) take_turn();
        for (std::optional<Work>& work : held_) stop_early(work);
        for (u8 space = 0; space < spaces; ++space) {
            board_.replace(job(space));
            while (const std::optional<Work> work = board_.try_take()) note(*work, work->nonces);
        }
        return std::move(tried_);
    }

private:
    static std::shared_ptr<const Job> job(u64 space) {
        return fake_job(space % spaces, 1 + space % spaces * 3);
    }

    void take_turn() {
        std::optional<Work>& work = held_[random_() % held_.size()];
        switch (random_() % 12) {
            case 0: board_.replace(job(random_())); break;
            case 1: board_.enqueue(job(random_())); break;
            case 2: board_.withdraw(); break;
            default: stop_early(work); work = board_.try_take();
        }
    }

    void stop_early(std::optional<Work>& work) {
        if (!work) return;
        note(*work, work->nonces.take(random_()));
        board_.give_back(*std::exchange(work, std::nullopt));
    }

    void note(const Work& work, NonceRange nonces) {
        if (nonces.empty()) return;
        auto& ranges = tried_[{work.job->search_space().bytes[0], work.puzzle_index}];
        EXPECT_TRUE(ranges.emplace(nonces.begin, nonces.end).second);
    }

    std::mt19937 random_;
    std::vector<std::optional<Work>> held_;
    WorkBoard board_;
    std::map<std::pair<u8, u64>, std::map<u64, u64>> tried_;
};

TEST(WorkBoard, EveryNonceIsTriedExactlyOnceWhateverHappens) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        const auto tried = RandomRig{seed}.play();
        ASSERT_EQ(tried.size(), 1U + 4 + 7 + 10);
        for (const auto& [puzzle, ranges] : tried) {
            u64 next = 0;
            for (const auto& [begin, end] : ranges) ASSERT_EQ(begin, std::exchange(next, end));
            ASSERT_EQ(next, NonceRange::nonce_count);
        }
    }
}

}  // namespace
}  // namespace lodeminer::mining
