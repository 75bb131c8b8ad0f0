#include <gmock/gmock.h>

#include "tests/pool/support/scripts.hpp"

namespace lodeminer::test {
namespace {

using pool::Outcome;
using testing::HasSubstr;

struct Failover : testing::Test {
    Port first_port;
    Port second_port;
    pool::PoolSettings first = pool_at(first_port.url("stratum+tcp"));
    pool::PoolSettings second = pool_at(second_port.url("stratum+tcp"), "phi");
    pool::Settings settings;
};

void earn_share(Rig& rig, StratumScript& pool, const JobPointer& job) {
    rig.post(share_of(job));
    pool.reply(pool.expect("mining.submit"), true);
}

TEST_F(Failover, LeavesAClosedPoolAtOnceAndReturnsWhenItHasAJob) {
    second.user = "other";
    second.name = "spare";
    Rig rig{{first, second}};
    StratumScript preferred{first_port.accept()};
    preferred.start(rig);
    rig.pass_time(60s);
    EXPECT_FALSE(second_port.has_caller());

    preferred.peer().close();
    StratumScript spare{second_port.accept()};
    const JobPointer spare_job = spare.start(rig);
    EXPECT_EQ(spare_job->algorithm(), "phi");
    EXPECT_THAT(rig.log(), HasSubstr("Switch to stratum pool 1: spare"));

    rig.pass_time(1s);
    preferred = StratumScript{first_port.accept()};
    preferred.subscribe();
    preferred.authorize();
    EXPECT_EQ(rig.status(1).state, PoolState::mining);
    EXPECT_EQ(preferred.give_job(rig)->algorithm(), "skein");

    rig.post(share_of(spare_job));
    EXPECT_EQ(spare.expect("mining.submit")["params"][0], "other")
        << "a share found during the switch is not lost";
    spare.call("mining.notify", notify_params("unwanted"));
    spare.sync();
    rig.pass_time(2s);
    EXPECT_EQ(spare.peer().read_to_end(), "");
    EXPECT_EQ(rig.jobs_waiting(), 0U);
    EXPECT_EQ(rig.client().status().current, 0U);
}

TEST_F(Failover, DoesNotReturnToAPoolThatRefusesTheLogin) {
    Rig rig{{first, second}};
    first_port.accept().close();
    StratumScript spare{second_port.accept()};
    spare.start(rig);
    // libcurl prunes idle connections whenever it makes a new one, and must not take ours for one.
    for (unsigned attempt = 1; attempt <= 3; ++attempt) {
        rig.pass_time(30s);
        StratumScript preferred{first_port.accept()};
        preferred.subscribe();
        preferred.call("mining.notify", notify_params("bait"));
        preferred.reply(preferred.expect("mining.authorize"), false);
        rig.wait_for_log("login refused", attempt);
        EXPECT_EQ(rig.status().trouble, "no work from the pool: login refused: no reason given");
        spare.sync();
    }
    EXPECT_EQ(rig.jobs_waiting(), 0U);
    EXPECT_TRUE(rig.has_work());
}

TEST_F(Failover, LeavesASilentPoolAfterTheTimeout) {
    settings.timeout = 60s;
    Rig rig{{first, second}, settings};
    StratumScript preferred{first_port.accept()};
    preferred.start(rig);
    rig.pass_time(50s);
    preferred.sync();
    rig.pass_time(59s);
    preferred.peer().send("noise is no sign of life\n");
    rig.wait_for_log("refused");
    EXPECT_TRUE(rig.has_work());
    rig.pass_time(1s);
    EXPECT_FALSE(rig.has_work());
    EXPECT_THAT(rig.log(), HasSubstr("no message for 60 seconds"));
    EXPECT_EQ(StratumScript{second_port.accept()}.start(rig)->algorithm(), "phi");
}

TEST_F(Failover, DoesNotWaitLongForASocketThatNeverSpeaks) {
    Rig rig{{first, second}};
    Peer silent = first_port.accept();
    rig.pass_time(2s);
    StratumScript spare{second_port.accept()};
    spare.start(rig);
    rig.pass_time(28s);
    EXPECT_THAT(silent.read_to_end(), testing::Not(HasSubstr("authorize")));
    EXPECT_THAT(rig.log(), HasSubstr("no login within 30 seconds"));
}

TEST_F(Failover, LeavesAPoolThatTalksButSendsNoJob) {
    Rig rig{{first}};
    StratumScript pool{first_port.accept()};
    pool.subscribe();
    pool.authorize();
    rig.pass_time(200s);
    pool.sync();
    rig.pass_time(100s);
    EXPECT_THAT(rig.log(), HasSubstr("no job for 300 seconds"));
}

TEST_F(Failover, SurvivesAServerThatAcceptsAndCloses100Times) {
    const auto open_files = [] {
        return std::ranges::distance(std::filesystem::directory_iterator{"/proc/self/fd"});
    };
    Rig rig{{first}};
    std::ptrdiff_t files_at_first = 0;
    for (unsigned attempt = 1; attempt <= 100; ++attempt) {
        first_port.accept().close();
        rig.wait_for_log("...retry after", attempt);
        rig.pass_time(attempt > 5 ? 14s : 0s);
        ASSERT_EQ(rig.status().state, PoolState::waiting_to_retry);
        if (attempt == 1) files_at_first = open_files();
        ASSERT_LE(open_files(), files_at_first);
        rig.pass_time(16s);
    }
    EXPECT_NE(StratumScript{first_port.accept()}.start(rig), nullptr);
}

TEST_F(Failover, GivesUpWhenEveryPoolHasUsedItsRetries) {
    const Port refusing{Port::Kind::refusing};
    settings.retries = 1;
    Rig rig{{pool_at(refusing.url("stratum+tcp")), pool_at(refusing.url("http"))}, settings};
    rig.wait_for_log("...retry after", 2);
    rig.pass_time(1s);
    EXPECT_EQ(rig.outcome(), Outcome::unreachable);
    EXPECT_EQ(rig.count_in_log("Stratum connection failed"), 2U);
    EXPECT_EQ(rig.count_in_log("HTTP connection failed"), 2U);
}

TEST_F(Failover, SendsNoMoreSharesThanTheLimit) {
    settings.shares_limit = 5;
    first.earlier.shares.accepted = 3;
    Rig rig{{first}, settings};
    StratumScript pool{first_port.accept()};
    const JobPointer job = pool.start(rig);
    for (u32 nonce = 0; nonce < 10; ++nonce) rig.post(share_of(job, nonce));
    pool.reply(pool.expect("mining.submit"), true);
    pool.reply(pool.expect("mining.submit"), false);
    EXPECT_EQ(rig.outcome(), Outcome::limit_reached);
    EXPECT_THAT(rig.log(), HasSubstr("accepted: 4/5"));
    EXPECT_FALSE(rig.has_work());
}

TEST_F(Failover, ALonePoolsTimeLimitEndsTheRun) {
    first.time_limit = 10s;
    second.disabled = true;
    Rig rig{{first, second}};
    StratumScript pool{first_port.accept()};
    rig.pass_time(20s);
    pool.start(rig);
    rig.pass_time(9s);
    EXPECT_TRUE(rig.has_work());
    rig.pass_time(1s);
    EXPECT_EQ(rig.outcome(), Outcome::limit_reached);
}

TEST_F(Failover, LimitsRotateThePoolsWithoutAGap) {
    first.time_limit = 10s;
    second.shares_limit = 1;
    Rig rig{{first, second}};
    StratumScript one{first_port.accept()};
    one.start(rig);
    rig.pass_time(10s);
    EXPECT_TRUE(rig.has_work());
    StratumScript two{second_port.accept()};
    const JobPointer job = two.start(rig);
    rig.pass_time(20s);
    earn_share(rig, two, job);
    EXPECT_EQ(StratumScript{first_port.accept()}.start(rig)->algorithm(), "skein");
}

TEST_F(Failover, AHighNetworkDifficultyPausesAPoolUntilItHasFallenEnough) {
    const auto at_difficulty = [](std::string_view bits) { return with(notify_params("2"), 6, bits); };
    first.network_difficulty = {20'000, 10'000};
    Rig rig{{first}};
    StratumScript pool{first_port.accept()};
    pool.start(rig);
    pool.call("mining.notify", at_difficulty("1b020000"));
    rig.wait_for_log("No live work");
    EXPECT_THAT(rig.status().trouble, HasSubstr("above --max-diff"));
    pool.call("mining.notify", at_difficulty("1b040000"));
    pool.sync();
    rig.settle();
    EXPECT_FALSE(rig.has_work());
    EXPECT_EQ(pool.give_job(rig, at_difficulty("1b080000"))->puzzle(0).header.bits(), 0x1b080000U);
}

TEST_F(Failover, SwitchesAndTakesAUrlOnRequest) {
    pool::PoolSettings disabled = first;
    disabled.disabled = true;
    second.earlier.shares.accepted = 3;
    Rig rig{{first, disabled, second}};
    StratumScript one{first_port.accept()};
    one.start(rig);
    EXPECT_FALSE(rig.client().switch_pool(1));
    EXPECT_FALSE(rig.client().switch_pool(3));
    EXPECT_TRUE(rig.client().switch_pool());
    StratumScript two{second_port.accept()};
    two.start(rig);
    EXPECT_EQ(rig.status(2).state, PoolState::mining);
    rig.pass_time(2s);

    EXPECT_THROW(rig.client().set_url("ftp://127.0.0.1"), std::invalid_argument);
    for (const std::string user : {"alice", "bob"}) {
        const Port port;
        rig.client().set_url(port.url("stratum+tcp", user + ":secret@127.0.0.1"));
        StratumScript added{port.accept()};
        EXPECT_EQ(added.start(rig)->algorithm(), "phi");
        EXPECT_EQ(rig.status(3).user, user);
        EXPECT_EQ(rig.status(3).shares.accepted, 0U);
        EXPECT_EQ(rig.status(3).url, port.url("stratum+tcp"));
        EXPECT_EQ(rig.client().status().pools.size(), 4U);
        added.peer().close();
        rig.next_job();
    }
}

TEST_F(Failover, AUrlSetLaterGetsNoPasswordThatWasGivenForANode) {
    first.password_given_for = pool::parse_url("http://127.0.0.1:1").url;
    Rig rig{{first}};
    rig.client().set_url(second_port.url("stratum+tcp", "localhost"));
    StratumScript other{second_port.accept()};
    other.subscribe();
    EXPECT_EQ(other.expect("mining.authorize")["params"][1], "");
}

TEST_F(Failover, ANewListKeepsTheConnectionsAndCountsOfUnchangedPools) {
    Rig rig{{first}};
    StratumScript one{first_port.accept()};
    const JobPointer job = one.start(rig);
    earn_share(rig, one, job);
    one.sync();
    EXPECT_THROW(rig.client().reload({}, {}), std::invalid_argument);

    first.name = "renamed";
    rig.client().reload({}, {second, first});
    earn_share(rig, one, job);
    one.sync();
    EXPECT_EQ(rig.status(1).name, "renamed");
    EXPECT_EQ(rig.status(1).shares.accepted, 2U);

    rig.client().reload({}, {second});
    rig.settle();
    rig.post(share_of(job));
    EXPECT_EQ(one.peer().read_to_end(), "");
    EXPECT_FALSE(rig.has_work());
    EXPECT_EQ(StratumScript{second_port.accept()}.start(rig)->algorithm(), "phi");
}

}  // namespace
}  // namespace lodeminer::test
