// The parts that need no server: known answers and seeded properties.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "algos/common/algorithm.hpp"
#include "lodeminer/hex.hpp"
#include "pool/backoff.hpp"
#include "pool/http/solo_job.hpp"
#include "pool/limits.hpp"
#include "pool/message.hpp"
#include "pool/reject_reasons.hpp"
#include "pool/share_queue.hpp"
#include "pool/stratum/line_splitter.hpp"
#include "pool/stratum/messages.hpp"
#include "support/rate.hpp"
#include "tests/pool/support/scripts.hpp"

namespace lodeminer::pool {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST(Url, IsShownInOneSpelling) {
    const std::map<std::string, std::string> spellings{
        {"stratum+tcp://pool.example:3333", "stratum+tcp://pool.example:3333"},
        {" STRATUM+TCP://Pool.Example:3333/#xnsub\r\n", "stratum+tcp://pool.example:3333"},
        {"stratum+tls://[::1]:1", "stratum+ssl://[::1]:1"},
        {"stratum+tcps://u:p@h:65535", "stratum+ssl://h:65535"},
        {"node:14022", "http://node:14022"},
        {"http://node/", "http://node:80"},
        {"https://node/wallet/a?b=c", "https://node:443/wallet/a?b=c"},
    };
    for (const auto& [typed, shown] : spellings) EXPECT_EQ(parse_url(typed).url.text(), shown);
}

TEST(Url, GivesCredentialsAsTyped) {
    for (const std::string scheme : {"", "stratum+tcp://"}) {
        const ParsedUrl parsed = parse_url(scheme + "me.rig:c=DGB,d=1/#?%41@://x@pool:1");
        EXPECT_EQ(parsed.user, "me.rig");
        EXPECT_EQ(parsed.password, "c=DGB,d=1/#?%41@://x");
        EXPECT_EQ(parsed.url.host, "pool");
    }
    EXPECT_EQ(parse_url("me@pool").password, std::nullopt);
    EXPECT_EQ(describe_proxy("me:secret@proxy"), "http://proxy:1080");
}

TEST(Url, AComplaintNeverQuotesIt) {
    for (const char* text :
         {"", "stratum+tcp://u:secret@pool", "secret://pool:1", "u:secret@", "u:secret", "u:secret@pool:0",
          "u:secret@pool:65536", "u:secret@[::1", "u:secret@a b:1", "u:secret@a%2541:1"}) {
        EXPECT_THAT([&] { parse_url(text); }, ThrowsMessage<std::invalid_argument>(Not(HasSubstr("secret"))))
            << text;
    }
    EXPECT_THROW(parse_proxy("ftp://proxy"), std::invalid_argument);
}

TEST(Url, ItsLimitCountsItsFullSpelling) {
    const std::string path(limits::url_size - std::string_view{"http://node:80/"}.size(), 'a');
    const Url longest = parse_url("node/" + path).url;
    EXPECT_EQ(resolve(longest, longest.text()), longest);
    EXPECT_THROW(parse_url("node/a" + path), std::invalid_argument);
    EXPECT_THROW(resolve(longest, "/a" + path), std::invalid_argument);
}

TEST(Url, AServersReferenceCannotDisguiseAnotherHost) {
    const Url base = parse_url("https://pool:8/a/b").url;
    EXPECT_EQ(resolve(base, "/lp").text(), "https://pool:8/lp");
    EXPECT_TRUE(is_safe_redirect(base, resolve(base, "stratum+ssl://POOL:9")));
    for (const char* reference :
         {"//other/", "https://pool@other/", "https://other/@pool", "https://pool.other",
          "https://other#@pool", "http://pool:8", "stratum+tcp://pool:8"}) {
        EXPECT_FALSE(is_safe_redirect(base, resolve(base, reference))) << reference;
    }
    EXPECT_THROW(resolve(base, "file:///nothing"), std::invalid_argument);
}

TEST(Url, IsShownWithoutItsToken) {
    EXPECT_EQ(parse_url("https://me:secret@node/token?key=secret").url.shown(), "https://node:443/...");
    EXPECT_EQ(parse_url("node:1").url.shown(), "http://node:1");
}

TEST(Password, IsSecretUnlessAPlaceholderOrAPoolsOptions) {
    for (const char* plain : {"", "x", "X", "c=BTC,d=0.1", "x,d=8", "c=LTC; ID=rig"})
        EXPECT_FALSE(is_secret(plain)) << plain;
    for (const char* secret : {"xx", "c2VjcmV0=", "pw=1", "d=8,hunter2", "d"})
        EXPECT_TRUE(is_secret(secret)) << secret;
}

TEST(Message, IsNotSpoiltByWhatNobodyReads) {
    const Json message = parse_message(
        "{\"sizelimit\":18446744073709551615,\"tiny\":-1e999,\"motd\":\"gr\xfc\xdf "
        "\\\"99999999999999999999\\u0000\","
        "\"value\":9007199254740993,\"flags\":[true,false,1.5e3]}",
        100);
    EXPECT_EQ(read_integer(message["sizelimit"], 0, ~u64{0}), ~u64{0});
    EXPECT_EQ(message["value"].integer(), 9007199254740993);
    EXPECT_EQ(message["flags"], Json::array({true, false, 1500.0}));
    EXPECT_THAT(message["motd"].string(), testing::StartsWith("gr?? \"99999999999999999999"));
    EXPECT_THROW(read_number(message["tiny"]), std::invalid_argument);
}

TEST(Message, AnIntegerMayBeSpeltInAnyExactWay) {
    for (const Json& four : {Json{4}, Json{4.0}, Json{"4"}, Json{" 4"}})
        EXPECT_EQ(read_integer(four, 0, 9), 4U);
    for (const Json& other : {Json{4.5}, Json{-4}, Json{"4x"}, Json{1e17}, Json{}, Json{true}})
        EXPECT_THROW(read_integer(other, 0, ~u64{0}), std::invalid_argument) << other;
}

TEST(Difficulty, IsShownWithItsSignificantDigits) {
    EXPECT_EQ(format_difficulty(16307.42094), "16307.421");
    EXPECT_EQ(format_difficulty(0.0012345), "0.001234");
    EXPECT_EQ(format_difficulty(2.3e-7), "2.300e-07");
    EXPECT_EQ(format_difficulty(140735340871680.0), "1.407e+14");
}

TEST(RejectReasons, LoseTheirFiguresButNotTheirCauses) {
    for (const auto& [reason, kind] :
         {std::pair{"Error 21: stale share", "Error 21: stale share"},
          {"Error 24: unauthorized worker", "Error 24: unauthorized worker"},
          {"Job 5f3a not found", "Job # not found"},
          {"job 'fade' not found (height 840000)", "job '#' not found (height #)"},
          {"low difficulty share of 3.18e-10", "low difficulty share of #"},
          {"incorrect size of extranonce2", "incorrect size of extranonce2"},
          {"rejected (bad-cb-height)", "rejected (bad-cb-height)"},
          {"23", "23"}}) {
        EXPECT_EQ(without_figures(reason), kind);
    }
}

TEST(ShareQueue, LetsABlockPassAndNeverDropsItForShares) {
    const Conventions& conventions = find_algorithm("skein")->conventions;
    const auto job = make_stratum_job({0, "skein", conventions},
                                      parse_notify(test::notify_params("1"), conventions), {{{1}, 4}});
    ShareQueue queue;
    for (std::size_t i = 0; i <= limits::queued_shares; ++i) queue.post(test::share_of(job));
    queue.post(test::share_worth(1e9, job, 7));
    EXPECT_EQ(queue.take_dropped(), 1U);
    EXPECT_TRUE(queue.pop_if([](const Share& share) { return share.solution.header.nonce() == 7; }));
}

TEST(Settings, ThatCannotWorkAreNamed) {
    const auto complains = [](const Settings& settings, const std::string& about) {
        EXPECT_THAT([&] { validate(settings, {test::pool_at("http://node")}); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(about)));
    };
    complains({.transport = {.proxy = "ftp://proxy"}}, "socks5");
    complains({.transport = {.certificate_file = "missing.pem"}}, "missing.pem");
    complains({.transport = {.pinned_key = "sha1//abc"}}, "sha256//");
    complains({.timeout = 0s}, "timeout");
    complains({.getwork = false}, "--coinbase-addr");
    complains({.coinbase_signature = std::string(61, 's')}, "60 bytes");
    PoolSettings pool = test::pool_at("stratum+tcp://pool:1");
    pool.difficulty_multiplier = 0;
    EXPECT_THAT([&] { validate({}, {pool}); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("difficulty factor")));
}

RC_GTEST_PROP(LineSplitter, GivesTheSameLinesHoweverTheStreamIsCut, ()) {
    const auto word = rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::inRange('!', '~')));
    const auto lines = *rc::gen::container<std::vector<std::string>>(word);
    std::string stream;
    for (const std::string& line : lines)
        stream += line + *rc::gen::element<std::string>("\n", "\r\n", "\n\n", "\n \r\n");

    LineSplitter splitter{1000};
    std::vector<std::string> split;
    for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
        size = *rc::gen::inRange<std::size_t>(1, 200);
        splitter.feed(std::string_view{stream}.substr(at, size));
        while (const auto line = splitter.next()) split.emplace_back(*line);
    }
    RC_ASSERT(split == lines);
}

TEST(LineSplitter, RefusesALongLineBeforeItEnds) {
    LineSplitter splitter{4};
    splitter.feed("1234\n1234");
    EXPECT_EQ(splitter.next(), "1234");
    EXPECT_EQ(splitter.next(), std::nullopt);
    splitter.feed("5");
    EXPECT_THROW(splitter.next(), std::length_error);
}

RC_GTEST_PROP(MerkleBranches, LeadToTheRootOfTheWholeTree, (const std::vector<u8>& seeds)) {
    const Conventions& conventions = find_algorithm(*rc::gen::element("skein", "gostcoin"))->conventions;
    std::vector<Digest> level{Digest{}};
    for (const u8 seed : seeds) level.push_back(Digest{{seed, 1}});

    Digest root = level.front();
    for (const Digest& branch : merkle_branches({level.begin() + 1, level.end()}, conventions)) {
        root = conventions.merkle_parent(root, branch);
    }
    while (level.size() > 1) {
        if (level.size() % 2 == 1) level.push_back(level.back());
        for (std::size_t i = 0; i < level.size() / 2; ++i)
            level[i] = conventions.merkle_parent(level[2 * i], level[2 * i + 1]);
        level.resize(level.size() / 2);
    }
    RC_ASSERT(root == level.front());
}

RC_GTEST_PROP(CoinbaseJob, DifferentIndicesGiveDifferentHeaders, (const std::set<u64>& numbers)) {
    const Conventions& conventions = find_algorithm("skein")->conventions;
    const Terms terms{{{1}, *rc::gen::inRange<std::size_t>(1, 17)}};
    const auto job = make_stratum_job({0, "skein", conventions},
                                      parse_notify(test::notify_params("1"), conventions), terms);
    std::set<u64> indices{0, 255, 256, job->puzzle_count() - 1};
    for (const u64 number : numbers) indices.insert(number % job->puzzle_count());
    std::set<std::string> headers;
    for (const u64 index : indices) headers.insert(to_hex(job->puzzle(index).header.bytes()));
    RC_ASSERT(headers.size() == indices.size());
}

TEST(Height, IsSpelledAsBip34Demands) {
    const std::map<u64, std::string> spellings{
        {1, "51"},       {16, "60"},      {17, "0111"},          {127, "017f"},
        {128, "028000"}, {256, "020001"}, {1234567, "0387d612"}, {8388608, "0400008000"}};
    for (const auto& [height, hex] : spellings) {
        EXPECT_EQ(to_hex(push_height(height)), hex);
        for (const std::string time : {"", "e8fa386b"}) {
            const std::string coinbase = fmt::format("01000000{}01{:064}ffffffff20{}", time, 0, hex);
            EXPECT_EQ(coinbase_height(from_hex(coinbase)), height);
            EXPECT_EQ(coinbase_height(from_hex(coinbase.substr(0, coinbase.size() - 2))), std::nullopt);
        }
    }
}

TEST(Backoff, Spreads200RigsAndStopsGrowingAtItsCeiling) {
    std::map<long, unsigned> returns_in_second;
    for (unsigned rig = 0; rig < 200; ++rig) {
        Backoff backoff{30s, rig};
        EXPECT_THAT(backoff.next_pause(), testing::AllOf(testing::Ge(500ms), testing::Le(1s)));
        for (unsigned failure = 0; failure < 100; ++failure) ASSERT_LE(backoff.next_pause(), 30s);
        ++returns_in_second[backoff.next_pause() / 1s];
    }
    EXPECT_EQ(returns_in_second.begin()->first, 15);
    for (const auto& [second, rigs] : returns_in_second) EXPECT_LT(rigs, 30U);
}

}  // namespace
}  // namespace lodeminer::pool
