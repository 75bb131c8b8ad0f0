// Pools that judge shares otherwise than their messages say.
#include "pool/share_policy.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <deque>
#include <random>

#include "algos/common/algorithm.hpp"
#include "pool/stratum/messages.hpp"
#include "tests/pool/stratum_fixture.hpp"

namespace lodeminer::test {
namespace {

// A policy against a pool that answers some shares later.
struct Simulation {
    Simulation(std::string_view algorithm, double pools_factor, unsigned seed)
        : settings(pool_at("stratum+tcp://pool:1", algorithm)), factor(pools_factor), random(seed) {
        policy.on_difficulty(terms.asked);
    }

    void run(unsigned solutions, std::size_t delay) {
        while (solutions-- > 0) {
            const double luck = std::uniform_real_distribution{1e-4, 1.0}(random);
            const Digest digest = Target::from_difficulty(policy.target_for(*job).difficulty() / luck).limit;
            in_flight.push_back(policy.admit(*job, digest) ? std::optional{digest} : std::nullopt);
            if (in_flight.size() <= delay) continue;
            if (in_flight.front()) answer(*in_flight.front());
            in_flight.pop_front();
        }
    }

    void answer(const Digest& digest) {
        const bool is_valid = Target::from_difficulty(terms.asked.difficulty / factor).met_by(digest);
        const bool is_unchecked = !is_valid && std::exchange(accepts_next_unchecked, false);
        rejected += is_valid || is_unchecked ? 0 : 1;
        policy.on_verdict(*job, digest,
                          is_valid || is_unchecked ? pool::Verdict{} : std::unexpected{"no reason given"});
    }

    const pool::PoolSettings settings;
    double factor;
    std::mt19937 random;
    pool::SharePolicy policy{settings};
    const pool::Terms terms{{{1}, 4}, {.difficulty = 0.001}};
    const std::shared_ptr<const pool::PoolJob> job =
        make_stratum_job({0, settings.algorithm, settings.conventions},
                         pool::parse_notify(notify_params("1"), settings.conventions), terms);
    std::deque<std::optional<Digest>> in_flight;
    bool accepts_next_unchecked = false;
    unsigned rejected = 0;
};

RC_GTEST_PROP(SharePolicy, FindsEachKnownFactorWithAtMostTwoRejects, (unsigned seed)) {
    using Case = std::pair<std::string, double>;
    const auto [algorithm, factor] = *rc::gen::element<Case>(
        Case{"keccak", 128}, Case{"keccak", 256}, Case{"groestl", 256}, Case{"groestl", 4096},
        Case{"myr-gr", 1}, Case{"myr-gr", 256}, Case{"myr-gr", 4096});
    Simulation pool{algorithm, factor, seed};
    pool.run(500, *rc::gen::inRange<std::size_t>(0, 30));
    RC_ASSERT(pool.rejected <= 2U);
    RC_ASSERT(pool.policy.take_found_factor().value_or(0) == factor);
}

TEST(SharePolicy, IsNotMisledForGoodByAShareThatWasAcceptedUnchecked) {
    Simulation pool{"groestl", 256, 1};
    pool.accepts_next_unchecked = true;
    pool.run(500, 0);
    EXPECT_EQ(pool.policy.factor(), 256);
    EXPECT_EQ(pool.rejected, 2U);
}

TEST(SharePolicy, KeepsAWellProvenFactorThroughABadSpell) {
    Simulation pool{"groestl", 4096, 1};
    pool.run(100, 0);
    pool.factor = 1;
    pool.run(9, 0);
    EXPECT_EQ(pool.policy.factor(), 4096);
}

TEST(SharePolicy, LeavesTheFactorToAUserWhoGivesOne) {
    pool::PoolSettings settings = pool_at("stratum+tcp://pool:1", "keccak");
    settings.difficulty_multiplier = 1;
    EXPECT_EQ(pool::SharePolicy{settings}.factor(), 128);
}

TEST(Factor, IsFoundLoggedAndKeptOverAReconnect) {
    const Port port;
    Rig rig{{pool_at(port.url("stratum+tcp"), "keccak")}};
    StratumScript pool{port.accept()};
    const JobPointer hopeful = pool.start(rig);
    EXPECT_EQ(hopeful->puzzle(0).target, Target::from_difficulty(1.0 / 256));
    rig.post(share_worth(1.0 / 200, hopeful, 1));
    rig.post(share_worth(1.0 / 201, hopeful, 2));
    pool.reply(pool.expect("mining.submit"), false, "Low difficulty share");

    const JobPointer corrected = rig.next_job();
    EXPECT_EQ(corrected->puzzle(0).target, Target::from_difficulty(1.0 / 128));
    EXPECT_EQ(corrected->search_space(), hopeful->search_space());
    rig.wait_for_log("counts difficulty with a factor of 128");
    pool.sync();
    pool.peer().close();
    rig.wait_for_log("...retry");
    rig.pass_time(1s);
    EXPECT_EQ(StratumScript{port.accept()}.start(rig)->puzzle(0).target, Target::from_difficulty(1.0 / 128));
}

TEST_F(Stratum, ARiseBeforeTheFirstAcceptedShareHoldsForTheCurrentJob) {
    pool.subscribe();
    pool.call("mining.notify", notify_params("1"));
    pool.authorize();
    const JobPointer easy = rig.next_job();
    pool.call("mining.set_difficulty", Json::array({16}));
    const JobPointer raised = rig.next_job();
    EXPECT_EQ(raised->puzzle(0).target, Target::from_difficulty(16));
    EXPECT_EQ(rig.status().difficulty, 16);
    rig.post(share_worth(2, easy, 1));
    EXPECT_EQ(submitted(share_worth(20, raised, 2))[4], "00000002");
}

TEST_F(Stratum, ALaterRiseDoesOnceAShareIsRejectedForIt) {
    const JobPointer job = pool.start(rig);
    rig.post(share_of(job));
    pool.reply(pool.expect("mining.submit"), true);
    pool.call("mining.set_difficulty", Json::array({16}));
    pool.sync();
    rig.post(share_of(job));
    pool.reply(pool.expect("mining.submit"), false, "low difficulty share (2)");
    EXPECT_EQ(rig.next_job()->puzzle(0).target, Target::from_difficulty(16));
    pool.call("mining.set_difficulty", Json::array({32}));
    EXPECT_EQ(rig.next_job()->puzzle(0).target, Target::from_difficulty(32));
}

struct SmallChain : Stratum {
    JobPointer give_job(const std::string& id) {
        return pool.give_job(rig, with(notify_params(id), 6, "1d00ffff"));
    }

    SmallChain() {
        pool.subscribe();
        pool.authorize();
        pool.call("mining.set_difficulty", Json::array({1000}));
    }
};

TEST_F(SmallChain, BlocksThatMissTheShareTargetAreSent) {
    for (const std::string id : {"1", "2", "3"}) {
        const JobPointer job = give_job(id);
        EXPECT_EQ(job->puzzle(0).target, Target::from_difficulty(1));
        rig.post(share_of(job));
        pool.reply(pool.expect("mining.submit"), true);
        rig.wait_for_log("solved: " + id);
    }
}

TEST_F(SmallChain, OneRejectedBlockOfThatKindIsTheLast) {
    const JobPointer job = give_job("1");
    rig.post(share_worth(2, job, 1));
    rig.post(share_worth(3, job, 2));
    pool.reply(pool.expect("mining.submit"), false, "Low difficulty share");
    EXPECT_EQ(rig.next_job()->puzzle(0).target, Target::from_difficulty(1000));
    rig.post(share_worth(4, job, 3));
    EXPECT_EQ(submitted(share_worth(2000, job, 4))[4], "00000004");
    EXPECT_EQ(give_job("2")->puzzle(0).target, Target::from_difficulty(1000));
}

}  // namespace
}  // namespace lodeminer::test
