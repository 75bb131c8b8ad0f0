// Pools that take work and do not pay for it.
#include "pool/payment_record.hpp"
#include "tests/pool/stratum_fixture.hpp"

namespace lodeminer::test {
namespace {

using pool::PaymentRecord;
using testing::HasSubstr;

struct Record : testing::Test {
    Record() { record.set_parent(parent); }

    // A '+' is an accepted share, and a '-' a rejected one. Gives the minutes of any suspension.
    long judge(std::string_view shares, const std::string& reason = "Invalid address") {
        for (const char share : shares)
            share == '+' ? record.accepted(false) : record.rejected(parent, reason, now);
        return record.judge(now).value_or(0min).count();
    }

    static std::string times(int count, const std::string& shares) {
        return count == 0 ? "" : shares + times(count - 1, shares);
    }

    const Digest parent{{1}};
    pool::Time now = pool::Time{} + 1h;
    PaymentRecord record;
};

TEST_F(Record, TenInARowOrOverHalfOfFortySuspend) {
    EXPECT_EQ(judge("---------+"), 0);
    EXPECT_EQ(judge("----------"), 5);
    EXPECT_EQ(record.trouble(), "every share is rejected: Invalid address");
    EXPECT_EQ(judge(times(100, "+-")), 0);
    EXPECT_EQ(judge("--"), 5);
    EXPECT_EQ(record.trouble(), "most shares are rejected: Invalid address");
}

TEST_F(Record, TheSuspensionDoublesUpToAnHourThoughOneShareInTenIsAccepted) {
    for (const long minutes : {5, 10, 20, 40, 60, 60}) {
        EXPECT_EQ(judge(times(3, "+---------")), minutes);
        EXPECT_EQ(judge("+"), 0);
        EXPECT_NE(record.trouble(), "");
        now += std::chrono::minutes{minutes};
    }
}

TEST_F(Record, AcceptedSharesEndTheTroubleAndThenClearTheRecord) {
    judge(times(10, "-"));
    now += 5min;
    judge("+++");
    EXPECT_EQ(record.trouble(), "");
    EXPECT_EQ(judge(times(10, "-")), 10);
    now += 10min;
    EXPECT_EQ(judge(times(21, "+") + times(10, "-")), 5);
}

TEST_F(Record, FailingAgainWhileSuspendedDoesNotDoubleIt) {
    for (int round = 0; round < 10; ++round, now += 1min) EXPECT_EQ(judge(times(100, "-")), 5);
}

TEST_F(Record, SharesThatANewBlockMadeStaleDoNotCount) {
    EXPECT_EQ(judge(times(30, "-"), "Job not found"), 0);
    record.set_parent(Digest{{2}});
    now += 1min;
    EXPECT_EQ(judge(times(30, "-")), 0);
}

TEST_F(Record, SharesThatAreCalledStaleWithoutANewBlockDo) {
    judge(times(10, "-"), "Job not found");
    now += 2s;
    EXPECT_EQ(judge(""), 5);
}

// Posts shares, and answers each with this error.
void send_shares(Rig& rig, StratumScript& pool, const JobPointer& job, unsigned count,
                 const Json& error = nullptr) {
    for (u32 nonce = 0; nonce < count; ++nonce) {
        rig.post(share_of(job, nonce));
        pool.reply(pool.expect("mining.submit"), error.is_null(), error);
    }
}

TEST(Payment, APoolThatRejectsEverythingStaysLeftForLongerEachTime) {
    const Port first_port;
    const Port spare_port;
    Rig rig{{pool_at(first_port.url("stratum+tcp")), pool_at(spare_port.url("stratum+tcp"))},
            {.timeout = 10h}};
    for (const auto suspension : {5min, 10min, 20min}) {
        StratumScript first{first_port.accept()};
        const JobPointer job = first.start(rig);
        rig.pass_time(2s);
        send_shares(rig, first, job, 10, "Invalid address");
        StratumScript spare{spare_port.accept()};
        send_shares(rig, spare, spare.start(rig), 1);
        EXPECT_EQ(rig.status(0).trouble, "every share is rejected: Invalid address");
        EXPECT_EQ(rig.status(1).trouble, "");
        rig.pass_time(suspension - 1s);
        EXPECT_FALSE(first_port.has_caller());
        rig.pass_time(1s);
    }
    StratumScript first{first_port.accept()};
    send_shares(rig, first, first.start(rig), 3);
    first.sync();
    rig.pass_time(2h);
    EXPECT_EQ(rig.status(0).state, PoolState::mining);
    EXPECT_EQ(rig.status(0).trouble, "");
}

TEST(Payment, ASuspendedPoolIsMinedWhenNoOtherWorksOrOnTheUsersOrder) {
    const Port first_port;
    const Port spare_port;
    Rig rig{{pool_at(first_port.url("stratum+tcp")), pool_at(spare_port.url("stratum+tcp"))}};
    StratumScript first{first_port.accept()};
    send_shares(rig, first, first.start(rig), 10, "no");
    spare_port.accept().close();
    rig.wait_for_log("...retry");
    rig.pass_time(1s);
    first = StratumScript{first_port.accept()};
    first.start(rig);
    StratumScript spare{spare_port.accept()};
    spare.start(rig);
    EXPECT_EQ(rig.status(1).state, PoolState::mining);
    rig.client().switch_pool(0);
    EXPECT_EQ(rig.status(0).state, PoolState::mining);
}

TEST_F(Stratum, ALonePoolThatNeverAnswersIsReconnectedAndStaysInTrouble) {
    for (unsigned round = 1; round <= 3; ++round) {
        const JobPointer job = pool.start(rig);
        EXPECT_EQ(rig.status().trouble, round == 1 ? "" : "every share is unanswered");
        for (u32 nonce = 0; nonce < 10; ++nonce) submitted(share_of(job, nonce));
        rig.pass_time(14s);
        EXPECT_TRUE(rig.has_work());
        rig.pass_time(1s);
        EXPECT_EQ(rig.status().shares.unanswered, 10 * round);
        EXPECT_EQ(rig.status().trouble, "every share is unanswered");
        rig.pass_time(30s);
        pool = StratumScript{port.accept()};
    }
}

TEST_F(Stratum, ALateAnswerIsStillCounted) {
    rig.post(share_of(pool.start(rig)));
    const Json submit = pool.expect("mining.submit");
    rig.pass_time(20s);
    EXPECT_EQ(rig.status().shares.unanswered, 1U);
    pool.reply(submit, true);
    rig.wait_for_log("accepted: 1/1");
    EXPECT_EQ(rig.status().shares.unanswered, 0U);
}

TEST_F(Stratum, APoolThatHangsUpOnEveryShareIsFoundOut) {
    for (unsigned round = 1; round <= 10; ++round) {
        submitted(share_of(pool.start(rig)));
        pool.peer().close();
        rig.wait_for_log("connection interrupted", round);
        rig.pass_time(30s);
        pool = StratumScript{port.accept()};
    }
    EXPECT_THAT(rig.log(), HasSubstr("does not pay: every share is unanswered"));
    EXPECT_EQ(rig.status().shares.unanswered, 10U);
}

}  // namespace
}  // namespace lodeminer::test
