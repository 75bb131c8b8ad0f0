// What a well-behaved pool may do, over real sockets.
#include "tests/pool/stratum_fixture.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;

TEST(SuggestedDifficulty, GoesOutAsARealBeforeTheLoginAndNeedsNoAnswer) {
    Port port;
    pool::PoolSettings settings = pool_at(port.url("stratum+tcp"));
    settings.suggested_difficulty = 64;
    Rig rig{{settings}};
    StratumScript pool{port.accept()};
    pool.subscribe();
    const Json suggestion = pool.expect("mining.suggest_difficulty");
    EXPECT_EQ(suggestion["params"].dump(), "[64.0]");
    pool.authorize();
    pool.give_job(rig);
    pool.reply(suggestion, false, Json::array({20, "unknown method", nullptr}));
    pool.sync();
    EXPECT_EQ(rig.status().shares.rejected, 0U);
    EXPECT_EQ(rig.status().state, PoolState::mining);
}

TEST_F(Stratum, ARejectIsNotTheLastShareAndEachNamesItsCard) {
    Share share = share_of(pool.start(rig));
    share.finder = "GPU #3";
    rig.post(share);
    pool.reply(pool.expect("mining.submit"), false, Json::array({22, "Duplicate share", nullptr}));
    rig.wait_for_log("(booooo) on GPU #3");
    const PoolStatus status = rig.status();
    EXPECT_FALSE(status.since_last_share);
    EXPECT_EQ(status.shares.rejected_from.at("GPU #3"), 1U);
    EXPECT_NEAR(status.hashes_per_share, 0x1p32, 0x1p17);
    EXPECT_NEAR(status.hashes_per_block / status.hashes_per_share, 16307.421, 0.001);
}

TEST_F(Stratum, LogsInAndReportsSharesInCcminersWords) {
    const Json subscribe = pool.expect("mining.subscribe");
    EXPECT_EQ(subscribe["params"], Json::array({"lodeminer"}));
    pool.reply(subscribe, Json::array({nullptr, "", 4}));
    const Json login = pool.expect("mining.authorize");
    EXPECT_EQ(login["params"], Json::array({test_user, test_password}));
    pool.reply(login, true);
    pool.expect("mining.extranonce.subscribe");
    pool.call("mining.set_difficulty", Json::array({0.5}));
    const JobPointer job = pool.give_job(rig);
    EXPECT_EQ(job->algorithm(), "skein");

    rig.post(share_of(job, 0));
    rig.post(share_of(job, 0xffffffff));
    const Json first = pool.expect("mining.submit");
    const Json second = pool.expect("mining.submit");
    EXPECT_EQ(first["params"], Json::array({test_user, "1", "00000000", "6b38fae8", "00000000"}));
    EXPECT_EQ(second["params"][4], "ffffffff");
    pool.reply(second, true);
    pool.reply(first, false, Json::array({22, "Duplicate share", nullptr}));
    pool.sync();

    EXPECT_THAT(rig.log(), HasSubstr("Stratum difficulty set to 0.5\n"
                                     "skein block 1234567, diff 16307.421\n"
                                     "accepted: 1/1 (diff 2.000), 2226.27 kH/s (yes!)\n"
                                     "accepted: 1/2 (diff 2.000), 2226.27 kH/s (booooo)\n"
                                     "reject reason: Duplicate share\n"));
    const PoolStatus status = rig.status();
    EXPECT_EQ(status.state, PoolState::mining);
    EXPECT_EQ(status.height, 1234567U);
    EXPECT_NEAR(status.shares.credited_hashes, 0x1p31, 0x1p16);
    EXPECT_EQ(status.shares.reject_reasons.at("Duplicate share"), 1U);
}

TEST_F(Stratum, CelebratesABlock) {
    Share share = share_of(pool.start(rig));
    share.solution.digest = Target::from_compact(0x1b0404cb).limit;
    rig.post(share);
    pool.reply(pool.expect("mining.submit"), true);
    rig.wait_for_log("(yay!!!) solved: 1");
}

TEST_F(Stratum, UnderstandsEveryPoolsWayOfRejecting) {
    const JobPointer job = pool.start(rig);
    const std::map<std::string, std::string> replies{
        {"array", R"("result":null,"error":[21,"array"])"},
        {"object", R"("result":false,"error":{"code":21,"message":"object","data":null})"},
        {"string", R"("error":"string")"},
        {"beside", R"("result":false,"reject-reason":"beside")"},
        {"both", R"("result":true,"error":[20,"both"])"},
        {"no reason given", R"("result":null,"error":null)"},
    };
    for (const auto& [reason, reply] : replies) {
        rig.post(share_of(job));
        pool.peer().send(fmt::format("{{\"id\":{},{}}}\n", pool.expect("mining.submit")["id"].dump(), reply));
        rig.wait_for_log("reject reason: " + reason + '\n');
    }
    EXPECT_EQ(rig.status().shares.accepted, 0U);
}

TEST_F(Stratum, HoldsAnEarlyJobUntilTheLoginIsAccepted) {
    pool.call("mining.notify", notify_params("early"));
    pool.subscribe("aabb", 2);
    const Json login = pool.expect("mining.authorize");
    pool.sync();
    EXPECT_FALSE(rig.has_work());
    pool.reply(login, true);
    pool.expect("mining.extranonce.subscribe");
    EXPECT_EQ(submitted(share_of(rig.next_job()))[2], "0000");
}

TEST_F(Stratum, SubscribesAgainWithoutParametersOnce) {
    pool.reply(pool.expect("mining.subscribe"), nullptr, Json::array({20, "what?"}));
    const Json again = pool.expect("mining.subscribe");
    EXPECT_EQ(again["params"], Json::array({}));
    pool.reply(again, nullptr, Json::array({20, "still no"}));
    rig.wait_for_log("subscription refused: still no");
}

TEST_F(Stratum, DifficultyAppliesFromTheNextJobOnceAShareIsAccepted) {
    const JobPointer first = pool.start(rig);
    rig.post(share_of(first));
    pool.reply(pool.expect("mining.submit"), true);
    pool.call("mining.set_difficulty", Json::array({8}));
    pool.sync();
    EXPECT_EQ(rig.jobs_waiting(), 0U);
    const JobPointer repeated = pool.give_job(rig);

    EXPECT_EQ(first->puzzle(0).target, Target::from_difficulty(1));
    EXPECT_EQ(repeated->puzzle(0).target, Target::from_difficulty(8));
    EXPECT_EQ(repeated->search_space(), first->search_space());
    EXPECT_EQ(submitted(share_of(first))[1], "1") << "a job does not void itself";
}

TEST_F(Stratum, TakesASetTargetAsItIs) {
    pool.start(rig);
    const Target target = Target::from_difficulty(0.3);
    pool.call("mining.set_target", Json::array({target.limit.display_hex()}));
    EXPECT_EQ(pool.give_job(rig)->puzzle(0).target, target);
}

TEST_F(Stratum, TwoJobsWithTheSameTimeAreDifferentWork) {
    const JobPointer first = pool.start(rig);
    const JobPointer second = pool.give_job(rig, notify_params("2", false));
    EXPECT_EQ(first->puzzle(0).header.time(), second->puzzle(0).header.time());
    EXPECT_NE(first->search_space(), second->search_space());
    EXPECT_EQ(submitted(share_of(first))[1], "1");
    EXPECT_EQ(submitted(share_of(second))[1], "2");
}

TEST_F(Stratum, ACleanJobVoidsTheEarlierOnes) {
    const JobPointer voided = pool.start(rig);
    const JobPointer current = pool.give_job(rig, notify_params("2"));
    rig.post(share_of(voided));
    EXPECT_EQ(submitted(share_of(current))[1], "2");
    EXPECT_EQ(rig.status().shares.stale, 1U);
}

TEST_F(Stratum, ANewExtranonceMakesNewWorkOfTheSameJobId) {
    const JobPointer before = pool.start(rig);
    pool.call("mining.set_extranonce", Json::array({"0102", 6}));
    pool.sync();
    EXPECT_EQ(submitted(share_of(before))[2], "00000000");

    const JobPointer after = pool.give_job(rig, notify_params("1", false));
    EXPECT_NE(after->search_space(), before->search_space());
    rig.post(share_of(before));
    EXPECT_EQ(submitted(share_of(after))[2], "000000000000");
}

TEST_F(Stratum, ARestartedPoolGetsNoShareFromBefore) {
    const JobPointer before = pool.start(rig);
    pool.peer().close();
    rig.wait_for_log("No live work");
    EXPECT_FALSE(rig.has_work());
    EXPECT_THAT(rig.log(), HasSubstr("Stratum connection interrupted"));

    rig.pass_time(1s);
    pool = StratumScript{port.accept()};
    const JobPointer after = pool.start(rig, "81000002");
    EXPECT_NE(after->search_space(), before->search_space());
    rig.post(share_of(before, 1));
    EXPECT_EQ(submitted(share_of(after, 2))[4], "00000002");
    EXPECT_EQ(rig.status().disconnects, 1U);
    EXPECT_EQ(rig.count_in_log("Mining resumes on 127.0.0.1:"), 1U);
}

TEST_F(Stratum, SpellsEveryExtranonce2Size) {
    pool.start(rig);
    for (unsigned size = 1; size <= 16; ++size) {
        pool.call("mining.set_extranonce", Json::array({"ab", size}));
        EXPECT_EQ(submitted(share_of(pool.give_job(rig), 1, 0xfe))[2], "fe" + std::string(2 * size - 2, '0'));
    }
}

TEST_F(Stratum, RaisesTheTimeOnlyWhenExtranonce2RunsOut) {
    pool.subscribe("ab", 1);
    pool.authorize();
    const JobPointer job = pool.give_job(rig);
    EXPECT_EQ(submitted(share_of(job, 1, 255)), Json::array({test_user, "1", "ff", "6b38fae8", "00000001"}));
    EXPECT_EQ(submitted(share_of(job, 1, 256)), Json::array({test_user, "1", "00", "6b38fae9", "00000001"}));
}

TEST_F(Stratum, CopesWithBlankLinesCrlfAndSingleBytes) {
    pool.start(rig);
    const std::string line =
        Json::object({{"method", "mining.notify"}, {"params", notify_params("2")}}).dump();
    for (const char byte : "\n\r\n  \n" + line + "\r\n\r\n") pool.peer().send({&byte, 1});
    EXPECT_EQ(facts_of(rig.next_job()).id, "2");
    EXPECT_EQ(rig.count_in_log("refused"), 0U);
}

TEST_F(Stratum, AnswersRequestsButNeverNotifications) {
    pool.start(rig);
    const auto ask = [&](std::string_view method) {
        pool.call(method, Json::array({"text"}), 1);
        return pool.next();
    };
    EXPECT_EQ(ask("mining.ping"), Json::parse(R"({"id":1,"result":"pong","error":null})"));
    EXPECT_EQ(ask("client.get_version")["result"], "lodeminer");
    EXPECT_EQ(ask("client.get_algo")["result"], "skein");
    EXPECT_EQ(ask("client.show_message")["result"], true);
    EXPECT_EQ(ask("client.get_stats")["error"]["code"], 38);
    pool.call("mining.ping", Json::array({}));
    pool.call("mining.unknown", Json::array({}));
    pool.call("mining.set_difficulty", Json::array({2}), 7);
    pool.sync();
}

TEST_F(Stratum, ReconnectsWhereAskedWithItsSubscription) {
    const Port other;
    pool.start(rig);
    pool.call("client.reconnect", Json::array({"127.0.0.1", std::to_string(other.number()), 1e9}));
    pool.peer().read_to_end();
    rig.pass_time(59s);
    EXPECT_FALSE(other.has_caller());
    rig.pass_time(1s);
    EXPECT_EQ(StratumScript{other.accept()}.expect("mining.subscribe")["params"][1], "ticket");

    rig.wait_for_log("Stratum connection failed");
    rig.pass_time(30s);
    EXPECT_EQ(StratumScript{port.accept()}.expect("mining.subscribe")["params"], Json::array({"lodeminer"}));
}

TEST_F(Stratum, AdvisesAfterARunOfLowDifficultyRejects) {
    const JobPointer job = pool.start(rig);
    for (unsigned count = 1; count <= 9; ++count) {
        rig.post(share_of(job, count));
        pool.reply(pool.expect("mining.submit"), nullptr,
                   Json::array({23, fmt::format("low difficulty share of {}", count)}));
        pool.sync();
        EXPECT_EQ(rig.count_in_log("the algorithm (-a) or the difficulty factor"), count < 5 ? 0U : 1U);
    }
    EXPECT_EQ(rig.status().shares.reject_reasons.at("low difficulty share of #"), 9U);
}

TEST_F(Stratum, TakesP2PoolsLoginAndAnySpellingWhoseMeaningIsPlain) {
    pool.expect("mining.subscribe");
    pool.peer().send(R"({"id":"1","result":[null,"ab","2"],"error":false})"
                     "\n");
    pool.reply(pool.expect("mining.authorize"), nullptr);
    pool.expect("mining.extranonce.subscribe");
    pool.call("mining.set_difficulty", Json::array({"0.5"}));
    const JobPointer job = pool.give_job(rig, with(with(notify_params("1"), 8, 1), 0, 7));
    EXPECT_EQ(job->puzzle(0).target, Target::from_difficulty(0.5));

    for (const Json& yes : {Json{true}, Json{1}, Json{"true"}, Json::object({{"status", "OK"}})}) {
        rig.post(share_of(job));
        const Json submit = pool.expect("mining.submit");
        EXPECT_EQ(submit["params"][1], "7");
        pool.reply(with(submit, "id", submit["id"].dump()), yes);
    }
    rig.wait_for_log("accepted: 4/4");
}

TEST_F(Stratum, AJobWithoutACleanFlagVoidsOnlyThoseOfAnotherBlock) {
    const auto unflagged = [](const std::string& id) {
        std::vector<Json> params = notify_params(id).items();
        params.pop_back();
        return Json::array(params);
    };
    const JobPointer first = pool.start(rig);
    pool.give_job(rig, unflagged("2"));
    EXPECT_EQ(submitted(share_of(first))[1], "1");
    pool.give_job(rig, with(unflagged("3"), 1, std::string(64, 'a')));
    rig.post(share_of(first));
    EXPECT_EQ(rig.status().shares.stale, 1U);
}

TEST_F(Stratum, DoesWithoutTheExtranonceSubscriptionIfThePoolHangsUpOnIt) {
    pool.subscribe();
    pool.reply(pool.expect("mining.authorize"), true);
    pool.expect("mining.extranonce.subscribe");
    for (unsigned connection = 1; connection <= 3; ++connection) {
        pool.peer().close();
        rig.wait_for_log("...retry", connection);
        rig.pass_time(30s);
        pool = StratumScript{port.accept()};
        pool.subscribe();
        pool.reply(pool.expect("mining.authorize"), true);
        EXPECT_EQ(submitted(share_of(pool.give_job(rig)))[1], "1");
    }
    EXPECT_EQ(rig.count_in_log("will not be sent again"), 1U);
}

TEST(StratumOptions, ScaleTheDifficultyAndShapeTheTalk) {
    pool::Settings settings;
    settings.extranonce_subscribe = false;
    settings.submit_stale = true;
    settings.show_difficulty = false;
    const Port port;
    pool::PoolSettings doubled = pool_at(port.url("stratum+tcp"), "phi2");
    doubled.difficulty_multiplier = 2;
    Rig rig{{doubled}, settings};
    StratumScript pool{port.accept()};
    pool.subscribe();
    pool.reply(pool.expect("mining.authorize"), true);
    pool.call("mining.set_difficulty", Json::array({4}));
    const JobPointer first = pool.give_job(rig);
    EXPECT_EQ(first->puzzle(0).target, Target::from_difficulty(4.0 * 2 / 256));
    EXPECT_THAT(rig.log(), HasSubstr("Stratum difficulty set to 4 (0.03125)"));

    pool.give_job(rig, notify_params("same block"));
    rig.post(share_of(first));
    pool.reply(pool.expect("mining.submit"), true);
    rig.wait_for_log("accepted: 1/1 (100.00%)");

    pool.give_job(rig, with(notify_params("next block"), 1, std::string(64, 'a')));
    rig.post(share_of(first));
    EXPECT_EQ(rig.status().shares.stale, 1U);
}

}  // namespace
}  // namespace lodeminer::test
