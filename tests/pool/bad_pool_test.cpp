// What a broken or hostile Stratum pool cannot do to us, over real sockets.
#include "pool/limits.hpp"
#include "tests/pool/stratum_fixture.hpp"

namespace lodeminer::test {
namespace {

namespace limits = pool::limits;
using testing::HasSubstr;
using testing::Not;

std::string call_line(std::string_view method, const Json& params) {
    return Json::object({{"id", nullptr}, {"method", method}, {"params", params}}).dump();
}

std::vector<std::string> malformed_jobs() {
    const Json good = notify_params("bad");
    std::vector<Json> broken{nullptr, "text", Json::object({})};
    for (std::size_t index = 0; index + 1 < good.items().size(); ++index) {
        std::vector<Json> shortened = good.items();
        shortened.resize(index);
        broken.push_back(Json::array(shortened));
        for (const Json& value :
             {Json{}, Json{7.5}, Json::object({}), Json::array({1}), Json{std::string(301, 'a')}}) {
            broken.push_back(with(good, index, value));
        }
        if (index > 0) broken.push_back(with(good, index, "0g"));
    }
    for (const std::size_t sized : {1, 5, 6, 7}) {
        broken.push_back(with(good, sized, good[sized].string() + "00"));
        broken.push_back(with(good, sized, good[sized].string().substr(2)));
    }
    broken.push_back(with(good, 4, Json::array({"00"})));
    broken.push_back(with(good, 4, Json::array(std::vector<Json>(limits::merkle_branches + 1, good[4][0]))));

    std::vector<std::string> lines(broken.size());
    std::ranges::transform(broken, lines.begin(),
                           [](const Json& params) { return call_line("mining.notify", params); });
    return lines;
}

std::vector<std::string> other_malformed_lines() {
    std::vector<std::string> lines{
        "not JSON",          "{", "[]", "7", "{}", R"({"method":[]})", R"({"id":"x"})", "{\xff}",
        std::string(3, '\0')};
    lines.push_back(R"({"method":"x","params":)" + std::string(100'000, '[') + std::string(100'000, ']') +
                    '}');
    lines.push_back(call_line("x", Json::array(std::vector<Json>(limits::line_values + 1, 0))));
    const std::map<std::string, std::vector<std::string>> calls{
        {"mining.set_difficulty", {"[]", "[0]", "[-1]", "[null]", R"(["two"])", "[1e300]", "{}"}},
        {"mining.set_target", {"[]", R"(["ff"])", '[' + Json{std::string(64, '0')}.dump() + ']'}},
        {"mining.set_extranonce",
         {"[]", R"(["a",4])", R"(["ab"])", R"(["ab",0])", R"(["ab",17])", R"(["ab",-1])", R"(["ab",4.5])",
          R"([1,4])", '[' + Json{std::string(66, '0')}.dump() + ",4]"}},
        {"client.reconnect",
         {"[7]", R"(["127.0.0.1",0])", R"(["127.0.0.1",65536])", R"(["127.0.0.1","x"])",
          R"(["localhost@127.0.0.1"])", R"(["a b"])", R"([null,null,"soon"])"}},
        {"client.show_message", {"[]", "[7]"}},
    };
    for (const auto& [method, all_params] : calls) {
        for (const std::string& params : all_params) lines.push_back(call_line(method, Json::parse(params)));
    }
    return lines;
}

TEST_F(Stratum, EachMalformedMessageCostsOneLogLineAndNothingElse) {
    const JobPointer before = pool.start(rig);
    for (const auto& lines : {malformed_jobs(), other_malformed_lines()}) {
        for (const std::string& line : lines) {
            rig.settle();
            const std::size_t logged = rig.count_in_log("\n");
            pool.peer().send(line + '\n');
            pool.sync();
            EXPECT_EQ(rig.count_in_log("\n"), logged + 1) << line.substr(0, 500);
        }
    }
    EXPECT_EQ(rig.count_in_log(" refused: "), malformed_jobs().size() + other_malformed_lines().size());
    EXPECT_EQ(submitted(share_of(before))[1], "1");
    const JobPointer after = pool.give_job(rig);
    EXPECT_EQ(after->puzzle(0).header, before->puzzle(0).header);
    EXPECT_EQ(after->puzzle(0).target, before->puzzle(0).target);
}

TEST_F(Stratum, AnUnusableSubscriptionEndsTheConnectionBeforeTheLogin) {
    pool.subscribe("81000001", 17);
    EXPECT_EQ(pool.peer().read_to_end(), "");
    rig.wait_for_log("extranonce2 size: 17 is not from 1 to 16");
}

TEST_F(Stratum, ALargeCoinbaseInSmallPiecesIsMined) {
    pool.start(rig);
    const std::string line =
        call_line("mining.notify", with(notify_params("big"), 3, std::string(2 << 20, 'c'))) + '\n';
    for (std::size_t at = 0; at < line.size(); at += 100)
        pool.peer().send(std::string_view{line}.substr(at, 100));
    EXPECT_EQ(submitted(share_of(rig.next_job()))[1], "big");
}

TEST_F(Stratum, AnEndlessLineEndsTheConnection) {
    pool.start(rig);
    while (pool.peer().send(std::string(1 << 16, 'x'))) {
    }
    rig.wait_for_log("a line is over the limit of 4194304 bytes");
}

TEST_F(Stratum, APoolThatAsksButNeverReadsIsLeft) {
    pool.start(rig);
    const std::string ping =
        Json::object({{"id", std::string(1 << 16, 'x')}, {"method", "mining.ping"}}).dump() + '\n';
    while (pool.peer().send(ping)) {
    }
    rig.wait_for_log("the server does not read what we send");
}

TEST_F(Stratum, OnlySoManyJobsStayLive) {
    const JobPointer oldest = pool.start(rig);
    const JobPointer second = pool.give_job(rig, notify_params("second", false));
    for (std::size_t i = 1; i < limits::live_jobs; ++i)
        pool.give_job(rig, notify_params(fmt::format("job {}", i), false));
    rig.post(share_of(oldest));
    EXPECT_EQ(submitted(share_of(second))[1], "second");
}

TEST_F(Stratum, AFloodOfSharesIsBoundedAndDoesNotDelayStopping) {
    const Share share = share_of(pool.start(rig));
    for (std::size_t i = 0; i < limits::unanswered_shares; ++i) rig.post(share);
    Json last;
    for (std::size_t i = 0; i < limits::unanswered_shares; ++i) last = pool.expect("mining.submit");
    for (std::size_t i = 0; i < limits::queued_shares + 1; ++i) rig.post(share);
    rig.wait_for_log("1 shares were dropped");
    pool.sync();

    pool.reply(last, true);
    pool.expect("mining.submit");
    const std::jthread worker{[&](const std::stop_token& stop) {
        while (!stop.stop_requested()) rig.post(share);
    }};
    EXPECT_EQ(rig.stop(), pool::Outcome::stopped);
}

TEST_F(Stratum, RejectReasonsTakeBoundedRoom) {
    const JobPointer job = pool.start(rig);
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        rig.post(share_of(job));
        pool.reply(pool.expect("mining.submit"), false, std::string(10'000, letter));
        for (int paid = 0; paid < 2; ++paid) {
            rig.post(share_of(job));
            pool.reply(pool.expect("mining.submit"), true);
        }
    }
    pool.sync();
    const auto reasons = rig.status().shares.reject_reasons;
    EXPECT_EQ(reasons.size(), limits::distinct_reasons + 1);
    EXPECT_EQ(reasons.begin()->first.size(), limits::reason_size);
    EXPECT_EQ(reasons.at("other"), 26 - limits::distinct_reasons);
}

TEST_F(Stratum, ThePoolsTextStaysText) {
    const std::string text = "\x1b[2J\n[2027-01-01 00:00:00] accepted: 9/9\r\xc2\x9b";
    rig.post(share_of(pool.start(rig)));
    pool.reply(pool.expect("mining.submit"), false, text);
    pool.call("client.show_message", Json::array({text}));
    pool.sync();
    EXPECT_EQ(rig.count_in_log(R"(\x1b[2J\x0a[2027-01-01 00:00:00] accepted: 9/9\x0d\xc2\x9b)"), 2U);
    EXPECT_EQ(rig.count_in_log("\x1b") + rig.count_in_log("\n[2027"), 0U);
}

TEST_F(Stratum, ARedirectToAnotherHostIsRefused) {
    const Port other;
    pool.start(rig);
    pool.call("client.reconnect", Json::array({"localhost", other.number()}));
    pool.sync();
    rig.pass_time(60s);
    EXPECT_THAT(rig.log(), HasSubstr("--allow-redirect"));
    EXPECT_FALSE(other.has_caller());
    EXPECT_TRUE(rig.has_work());
}

TEST_F(Stratum, RedirectsInACircleAreSlowedDown) {
    pool.call("client.reconnect", Json::array({}));
    StratumScript second{port.accept()};
    second.call("client.reconnect", Json::array({}));
    second.peer().read_to_end();
    rig.pass_time(900ms);
    EXPECT_EQ(rig.status().state, PoolState::waiting_to_retry);
}

TEST(BadPool, ARedirectToAnotherHostIsFollowedWithLeave) {
    const Port port;
    const Port other;
    Rig rig{{pool_at(port.url("stratum+tcp"))}, {.allow_redirect = true}};
    StratumScript pool{port.accept()};
    pool.call("client.reconnect", Json::array({"localhost", other.number()}));
    EXPECT_NE(StratumScript{other.accept()}.start(rig), nullptr);
}

TEST(BadPool, ThePasswordReachesNoLogEvenIfEchoed) {
    const Port port;
    Rig rig{{pool_at(port.url("stratum+tcp"))}, {.protocol_dump = true}};
    StratumScript pool{port.accept()};
    pool.subscribe();
    const Json login = pool.expect("mining.authorize");
    pool.peer().send(R"({"method":"client.show_message","params":["open\/\"sesame\""]})"
                     "\n");
    pool.peer().send(R"({"method":"client.show_message","params":["open/\u0022sesame\u0022"]})"
                     "\n");
    pool.reply(login, false, fmt::format("{} is wrong", test_password));
    rig.wait_for_log("login refused: *** is wrong");
    EXPECT_THAT(rig.log(),
                HasSubstr(R"(> {"id":2,"method":"mining.authorize","params":["wallet.rig","***"]})"));
    EXPECT_THAT(rig.log(), HasSubstr(R"(< {"id":1,"result":)"));
    EXPECT_THAT(rig.log(), Not(HasSubstr("sesame")));
}

TEST(BadPool, Zr5WorkThatNeedsTransactionsIsReported) {
    const Port port;
    Rig rig{{pool_at(port.url("stratum+tcp"), "zr5")}};
    StratumScript pool{port.accept()};
    pool.start(rig);
    pool.call("mining.notify", with(notify_params("2"), 5, "00008001"));
    rig.wait_for_log("proof of knowledge is unsupported");
    EXPECT_EQ(rig.jobs_waiting(), 0U);
}

}  // namespace
}  // namespace lodeminer::test
