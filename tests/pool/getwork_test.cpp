#include <gmock/gmock.h>

#include <set>

#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"
#include "tests/pool/support/scripts.hpp"

namespace lodeminer::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view fetch = R"("params":[])";
constexpr std::string_view submission = R"("params":[")";
constexpr std::string_view offers_long_poll = "X-Long-Polling: /lp?a@b\r\n";

struct Getwork : testing::Test {
    JobPointer start(std::string_view headers = "") {
        server.next(fetch).reply(getwork_result(), headers);
        return rig.next_job();
    }

    HttpScript server;
    Rig rig{{pool_at(server.url())}};
};

TEST_F(Getwork, AsksAsServersExpectAndShowsTheirVerdicts) {
    HttpCall call = server.next(fetch);
    EXPECT_EQ(call.headers["authorization"], "Basic d2FsbGV0LnJpZzpvcGVuLyJzZXNhbWUi");
    EXPECT_EQ(call.headers["content-type"], "application/json");
    EXPECT_THAT(call.headers["x-mining-extensions"], HasSubstr("rollntime"));
    EXPECT_FALSE(call.headers.contains("transfer-encoding"));
    call.reply(getwork_result());
    const JobPointer job = rig.next_job();
    EXPECT_EQ(job->puzzle_count(), 1U);

    rig.post(share_of(job));
    server.next(submission).reply(true);
    rig.wait_for_log("accepted: 1/1");
    rig.post(share_of(job));
    server.next(submission).reply(false, "X-Reject-Reason: stale-\x1b[1mwork\r\n");
    rig.wait_for_log(R"(reject reason: stale-\x1b[1mwork)");
    EXPECT_EQ(rig.status().user, "");
}

TEST_F(Getwork, LeavesNoIdleConnectionToHoldANodesThread) {
    HttpCall call = server.next(fetch);
    const std::string answer = Json::object({{"result", getwork_result()}}).dump();
    call.peer.send(fmt::format("HTTP/1.1 200 OK\r\nConnection: keep-alive\r\nContent-Length: {}\r\n\r\n{}",
                               answer.size(), answer));
    rig.next_job();
    // The client's hanging up ends this read.
    EXPECT_EQ(call.peer.read_until("\n"), std::nullopt);
}

TEST_F(Getwork, FetchesAheadInParallelForManyDevices) {
    std::set<std::string> headers{to_hex(start()->puzzle(0).header.bytes())};
    rig.want_puzzles(2 * pool::limits::parallel_fetches);
    u8 root = 0;
    for (unsigned round = 0; round < 2; ++round) {
        std::vector<HttpCall> calls;
        while (calls.size() < pool::limits::parallel_fetches) calls.push_back(server.next(fetch));
        for (HttpCall& call : calls) {
            call.reply(getwork_result(++root));
            const Rig::Handed handed = rig.next_handed();
            EXPECT_FALSE(handed.replaces);
            EXPECT_TRUE(headers.insert(to_hex(handed.job->puzzle(0).header.bytes())).second);
        }
    }
    rig.settle();
    EXPECT_FALSE(server.port().has_caller());
}

TEST_F(Getwork, WorkIsReplacedAfterTheScanTimeButItsSharesStillCount) {
    const JobPointer old = start();
    rig.pass_time(10s);
    server.next(fetch).reply(getwork_result(1));
    EXPECT_TRUE(rig.next_handed().replaces);
    rig.post(share_of(old));
    server.next(submission).reply(true);
    rig.wait_for_log("accepted: 1/1");
}

TEST_F(Getwork, RepeatedWorkIsNeitherHandedOutNorFetchedInALoop) {
    start();
    rig.want_puzzles(1);
    HttpCall call = server.next(fetch);
    call.reply(getwork_result());
    // Whether or not the answer has been read yet, no fetch follows it while the clock stands still.
    for (unsigned pass = 0; pass < 10; ++pass) rig.settle();
    EXPECT_FALSE(server.port().has_caller());
    rig.pass_time(250ms);
    server.next(fetch).reply(getwork_result(1));
    EXPECT_EQ(rig.next_job()->puzzle(0).header.bytes()[Header::merkle_root_offset + 3], 1);
}

TEST_F(Getwork, RollsTheTimeAsFarAsAllowedAndNeverTwiceOverTheSameSecond) {
    const JobPointer first = start("X-Roll-NTime: expire=30\r\n");
    ASSERT_EQ(first->puzzle_count(), 31U);
    rig.post(share_of(first, 1, 30));
    EXPECT_EQ(server.next(submission).body["params"][0].string().substr(136, 24), "6b38fb061b0404cb00000001");

    rig.want_puzzles(1);
    server.next(fetch).reply(getwork_result(0, 0, 4), "X-Roll-NTime: expire=30\r\n");
    const JobPointer second = rig.next_job();
    EXPECT_EQ(second->puzzle_count(), 4U);
    EXPECT_EQ(second->puzzle(0).header.time(), first->puzzle(30).header.time() + 1);

    u8 root = 0;
    for (const auto& [value, puzzles] :
         std::map<std::string, u64>{{"N", 1}, {"Y", 11}, {"expire=x", 1}, {"expire=99999", 601}}) {
        rig.want_puzzles(1);
        server.next(fetch).reply(getwork_result(++root), "X-Roll-NTime: " + value + "\r\n");
        EXPECT_EQ(rig.next_job()->puzzle_count(), puzzles) << value;
    }
}

TEST_F(Getwork, TheSameHeaderWithANewTargetCarriesOn) {
    const JobPointer first = start();
    rig.pass_time(10s);
    server.next(fetch).reply(with(getwork_result(), "target", std::string(62, 'f') + "00"));
    const JobPointer second = rig.next_job();
    EXPECT_EQ(second->search_space(), first->search_space());
    EXPECT_NE(second->puzzle(0).target, first->puzzle(0).target);
}

TEST_F(Getwork, ALongPollReplacesTheWorkAndVoidsItUnlessToldOtherwise) {
    const JobPointer first = start(offers_long_poll);
    server.next("POST /lp?a@b ").reply(with(getwork_result(1), "submitold", true));
    EXPECT_TRUE(rig.next_handed().replaces);
    rig.post(share_of(first));
    server.next(submission).reply(true);

    rig.pass_time(1s);
    server.next("POST /lp").reply(getwork_result(2));
    rig.next_job();
    rig.post(share_of(first));
    EXPECT_EQ(rig.status().shares.stale, 1U);
}

TEST_F(Getwork, AFetchFromBeforeANewBlockIsDropped) {
    start(offers_long_poll);
    HttpCall long_poll = server.next("POST /lp");
    rig.want_puzzles(1);
    HttpCall slow = server.next("POST / ");
    long_poll.reply(getwork_result(1, 1));
    rig.next_job();
    EXPECT_EQ(slow.peer.read_to_end(), "");
}

TEST_F(Getwork, ABlockThatComesWhileTheLongPollIsBrokenIsNotMissed) {
    start(offers_long_poll);
    server.next("POST /lp").respond(504, "Gateway Timeout");
    server.next("POST / ").reply(getwork_result(1));
    rig.next_job();
    rig.pass_time(5s);
    const HttpCall resumed = server.next("POST /lp");
    server.next("POST / ").reply(getwork_result(2, 1));
    EXPECT_EQ(rig.next_job()->puzzle(0).header.bytes()[Header::previous_block_offset + 3], 1);
}

TEST_F(Getwork, AClosedServerIsLeftWithinFiveSeconds) {
    start(offers_long_poll);
    server.next("POST /lp").peer.close();
    for (unsigned second = 1; second <= 2; ++second) {
        server.next("POST / ").peer.close();
        rig.wait_for_log("Fetching work failed", second);
        rig.pass_time(1s);
    }
    server.next("POST / ").peer.close();
    rig.wait_for_log("No live work");
}

TEST_F(Getwork, ASilentServerIsLeftWithinTheTimeout) {
    start();
    rig.pass_time(10s);
    const HttpCall unanswered = server.next(fetch);
    rig.pass_time(150s);
    EXPECT_THAT(rig.log(), HasSubstr("HTTP connection interrupted: timed out"));
}

TEST_F(Getwork, EachBadAnswerCostsOneLogLineAndTheNextGoodOneIsMined) {
    start();
    const auto body = [](const Json& result) { return Json::object({{"result", result}}).dump(); };
    const Json good = getwork_result();
    std::vector<std::string> bodies{"",
                                    "<html>",
                                    "[]",
                                    "{}",
                                    body(nullptr),
                                    R"({"error":"busy"})",
                                    std::string(pool::limits::getwork_size + 1, ' '),
                                    std::string(100, '[')};
    for (const char* key : {"data", "target"}) {
        for (const Json& value : {Json{}, Json{1}, Json{"abc"}, Json{"abcd"}, Json{std::string(64, '0')}}) {
            bodies.push_back(body(with(good, key, value)));
        }
    }
    u8 count = 0;
    for (const std::string& bad : bodies) {
        rig.want_puzzles(1);
        server.next(fetch).respond(200, bad);
        rig.wait_for_log("Fetching work failed", ++count);
        rig.pass_time(1s);
        server.next(fetch).reply(getwork_result(count));
        rig.next_job();
    }
    EXPECT_EQ(rig.count_in_log("\n"), 2 + bodies.size()) << rig.log();
}

TEST_F(Getwork, EndlessHeadersAreCutOff) {
    HttpCall call = server.next(fetch);
    call.peer.send("HTTP/1.1 200 OK\r\n");
    while (call.peer.send("X-Filler: " + std::string(1000, 'x') + "\r\n")) {
    }
    rig.wait_for_log("over the limit");
}

TEST_F(Getwork, ASubmissionThatFailsIsSentAgain) {
    rig.post(share_of(start()));
    server.next(submission).peer.close();
    rig.wait_for_log("getwork failed");
    rig.pass_time(1s);
    server.next(submission).reply(true);
    rig.wait_for_log("accepted: 1/1");
}

TEST_F(Getwork, ABlockOutlastsAServerThatIsUnavailableForAWhile) {
    rig.post(share_worth(1e9, start()));
    for (unsigned second = 1; second <= 30; ++second) {
        server.next(submission).respond(503, "busy");
        rig.wait_for_log("has not taken our block yet: unusable answer to getwork (HTTP status 503)");
        rig.pass_time(1s);
    }
    server.next(submission).reply(true);
    rig.wait_for_log("(yay!!!)");
    EXPECT_EQ(rig.status().shares.unanswered, 0U);
}

TEST_F(Getwork, APoolsOwnErrorIsAVerdictOnABlock) {
    rig.post(share_worth(1e9, start()));
    server.next(submission).fail(-32603, "Internal error");
    rig.pass_time(1s);
    server.next(submission).fail(21, "unknown work");
    rig.wait_for_log("reject reason: unknown work");
    EXPECT_EQ(rig.status().shares.rejected, 1U);
}

TEST_F(Getwork, ASecondCopyOfABlockThatIsRefusedDoesNotHideTheFirstsAcceptance) {
    rig.post(share_worth(1e9, start()));
    HttpCall slow = server.next(submission);
    rig.pass_time(1s);
    server.next(submission).reply(false);
    rig.pass_time(1s);
    slow.reply(true);
    rig.wait_for_log("accepted: 1/1");
}

TEST_F(Getwork, ANodeWithoutItIsRefusedWithAdvice) {
    server.next(fetch).fail(-32601, "Method not found");
    EXPECT_EQ(rig.outcome(), pool::Outcome::refused);
    EXPECT_THAT(rig.log(), HasSubstr("--coinbase-addr"));
}

TEST_F(Getwork, MovesToStratumWhenOfferedAndBackIfThatFails) {
    const Port stratum;
    const std::string offer = "X-Stratum: " + stratum.url("stratum+tcp") + "\r\n";
    server.next(fetch).reply(getwork_result(), offer);
    StratumScript pool{stratum.accept()};
    pool.subscribe();
    EXPECT_EQ(pool.expect("mining.authorize")["params"][1], test_password);
    pool.peer().close();
    rig.wait_for_log("...retry");
    rig.pass_time(2s);
    EXPECT_EQ(start(offer)->puzzle_count(), 1U);
}

TEST_F(Getwork, FollowsARedirectOnItsOwnHostButNotForEver) {
    HttpScript other;
    server.next(fetch).respond(307, "", "Location: " + other.url() + "/moved\r\n");
    other.next("POST /moved").reply(getwork_result());
    rig.next_job();
    rig.want_puzzles(1);
    for (unsigned hop = 0; hop <= pool::limits::http_redirects; ++hop)
        server.next(fetch).respond(302, "", "Location: /\r\n");
    rig.wait_for_log("too many redirects");
}

// Offers `elsewhere` in each of the three ways that HTTP has.
void expect_no_redirect(HttpScript& server, const pool::Settings& settings, std::string_view host) {
    const Port elsewhere;
    Rig rig{{pool_at(server.url())}, settings};
    server.next(fetch).reply(getwork_result(),
                             fmt::format("X-Stratum: {}\r\nX-Long-Polling: {}/lp\r\n",
                                         elsewhere.url("stratum+tcp", host), elsewhere.url("http", host)));
    rig.next_job();
    rig.want_puzzles(1);
    server.next(fetch).respond(301, "", "Location: " + elsewhere.url("http", host) + "\r\n");
    rig.wait_for_log("--allow-redirect", 3);
    rig.settle();
    EXPECT_FALSE(elsewhere.has_caller());
}

TEST(HttpRedirects, DoNotLeaveTheHost) {
    HttpScript server;
    expect_no_redirect(server, {}, "localhost");
}

TEST(HttpRedirects, DoNotLeaveTls) {
    const Certificate certificate;
    HttpScript server{&certificate};
    expect_no_redirect(server, {.transport = {.certificate_file = certificate.file()}}, "127.0.0.1");
}

TEST(HttpRedirects, GoAnywhereWithLeave) {
    HttpScript server;
    HttpScript elsewhere;
    const std::string url = elsewhere.port().url("http", "localhost");
    Rig rig{{pool_at(server.url())}, {.allow_redirect = true}};
    server.next(fetch).respond(301, "", "Location: " + url + "\r\n");
    elsewhere.next(fetch).reply(getwork_result(), offers_long_poll);
    EXPECT_EQ(elsewhere.next("POST /lp").headers["host"], url.substr(7));
}

TEST(GetworkOptions, TurnTheExtensionsOffAndKeepThePasswordOutOfTheDump) {
    HttpScript server;
    Rig rig{{pool_at(server.url())},
            {.long_polling = false, .follow_x_stratum = false, .protocol_dump = true}};
    server.next(fetch).reply(
        with(getwork_result(), "echo", test_password),
        "X-Long-Polling: /lp\r\nX-Stratum: " + server.port().url("stratum+tcp") + "\r\n");
    rig.next_job();
    rig.settle();
    EXPECT_FALSE(server.port().has_caller());
    EXPECT_THAT(rig.log(), HasSubstr(R"("echo":"***")"));
    EXPECT_THAT(rig.log(), Not(HasSubstr("sesame")));
}

TEST(GetworkOptions, AHighNetworkRatePausesMining) {
    HttpScript server;
    pool::PoolSettings pool = pool_at(server.url());
    pool.network_rate.max = 1e9;
    pool.scan_time = 100s;
    Rig rig{{pool}};
    server.next("getwork").reply(getwork_result());
    rig.next_job();
    server.next("getmininginfo").reply(Json::object({{"networkhashps", 2e9}}));
    rig.wait_for_log("No live work");
    rig.pass_time(30s);
    server.next("getmininginfo").reply(Json::object({{"networkhashps", 1'000'000}}));
    EXPECT_TRUE(rig.next_handed().replaces);
}

TEST(GetworkOptions, Zr5GetsItsTransactions) {
    HttpScript server;
    Rig rig{{pool_at(server.url(), "zr5")}};
    const Json flagged = with(getwork_result(), "data", "01800000" + std::string(152, '1'));
    server.next(fetch).reply(flagged);
    rig.wait_for_log("txs: expected an array");
    rig.pass_time(1s);
    server.next(fetch).reply(with(flagged, "txs", Json::array({"01020304", "0506070809"})));
    EXPECT_EQ(*rig.next_job()->puzzle(0).transactions, (Transactions{{1, 2, 3, 4}, {5, 6, 7, 8, 9}}));
}

}  // namespace
}  // namespace lodeminer::test
