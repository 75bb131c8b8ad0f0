// Which pool gets which user and password.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "loading.hpp"
#include "scratch.hpp"

namespace lodeminer::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

// "HOST USER PASSWORD" for each pool. POOL, TLS and NODE stand for their URLs.
std::vector<std::string> read(const std::string& options, const std::string& environment = "") {
    const std::map<std::string, std::string> urls{
        {"POOL", "stratum+tcp://pool:1"}, {"TLS", "stratum+ssl://tls:1"}, {"NODE", "http://node:1"}};
    std::vector<std::string> words = words_of("lodeminer -a skein " + options);
    for (std::string& word : words) word = urls.contains(word) ? urls.at(word) : word;
    std::vector<std::string> logins;
    for (const pool::PoolSettings& pool : load_settings({words, environment}).settings.pools)
        logins.push_back(pool.url.host + ' ' + pool.user + ' ' + pool.password);
    return logins;
}

TEST(Logins, FollowTheirPoolsAndAreInherited) {
    EXPECT_THAT(read("-o POOL -u u1 -p -p1 -o b:1 -u u2 -o c:1 -O u3:p:3 -o stratum+tcp://u4:p4@d:1 -o e:1"),
                ElementsAre("pool u1 -p1", "b u2 -p1", "c u3 p:3", "d u4 p4", "e u4 p4"));
    EXPECT_THAT(read("-u me -p pw -o POOL -o TLS"), ElementsAre("pool me pw", "tls me pw"));
    EXPECT_THAT(read("-p x -o POOL -u A -o TLS -u B"), ElementsAre("pool A x", "tls B x"));
    EXPECT_THAT(read("-u A -o POOL -p c=BTC -o TLS"), ElementsAre("pool A c=BTC", "tls A c=BTC"));
}

TEST(Logins, ThatStandBeforeEachPoolAreItsOwn) {
    EXPECT_THAT(read("-u WALLET -p x -o POOL -u rpc -p SECRET -o NODE"),
                ElementsAre("pool WALLET x", "node rpc SECRET"));
    EXPECT_THAT(read("-u A -o POOL -u B -o TLS"), ElementsAre("pool A ", "tls B "));
    EXPECT_THAT(read("-o stratum+tcp://WALLET:x@pool:1 -O rpc:SECRET -o NODE"),
                ElementsAre("pool WALLET x", "node rpc SECRET"));
}

TEST(Logins, ThatCanBeReadTwoWaysAreRefusedWithBothReadings) {
    EXPECT_EQ(
        refusal("-u A -o a:1 -p SECRET -o b:1"),
        "the logins can be read two ways: either a:1 has user A and password no. 1, b:1 has no login of its "
        "own; or a:1 has user A, b:1 has password no. 1. Put each pool's -u and -p right after its -o");
    for (const char* line : {"-u A -o a:1 -u B -o b:1 -u C", "-u A -o a:1 -o b:1 -u B -o c:1",
                             "-o a:1 -u WALLET -p x -u rpc -p SECRET -o b:1"}) {
        EXPECT_THAT(refusal(line), HasSubstr("two ways")) << line;
    }
}

TEST(Logins, ANodesStaysWithItsHost) {
    const std::string line =
        "-o http://rpc:SECRET@node:1 -o http://node:2 -o stratum+tcp://node:3 -o stratum+tcp://pool:1";
    EXPECT_THAT(read(line + " -u me"),
                ElementsAre("node rpc SECRET", "node rpc SECRET", "node rpc SECRET", "pool me "));
    EXPECT_THAT(load("-a skein " + line).settings.warnings,
                ElementsAre(HasSubstr("pool:1 has no password"), HasSubstr("pool:1 has no user")));
    EXPECT_THAT(load("-a skein " + line + " -u me -p x").settings.warnings, ElementsAre());
    EXPECT_THAT(read("-o TLS -u WALLET -p x -o NODE -u rpc -p SECRET -o POOL").back(), "pool WALLET x");
}

TEST(Logins, APasswordForTlsDoesNotTravelInPlainTextUnlessItIsNoSecret) {
    EXPECT_THAT(read("-o TLS -u me -p SECRET -o POOL -o stratum+ssl://b:1"),
                ElementsAre("tls me SECRET", "pool me ", "b me SECRET"));
    EXPECT_THAT(read("-o TLS -u me -p c=BTC,d=0.1 -o POOL").back(), "pool me c=BTC,d=0.1");
    EXPECT_THAT(read("-o POOL -u me -o TLS", "SECRET"), ElementsAre("pool me ", "tls me SECRET"));
}

TEST(Logins, APasswordGivenForNoPoolInParticularIsTakenForTheNodes) {
    const auto kept = ElementsAre("pool WALLET ", "node rpc SECRET");
    EXPECT_THAT(read("-o POOL -u WALLET -o NODE -u rpc", "SECRET"), kept);
    EXPECT_THAT(read("-p SECRET -o POOL -u WALLET -o NODE -u rpc"), kept);
    EXPECT_THAT(read("-o NODE --cookie file -o POOL -u WALLET", "pw").back(), "pool WALLET pw");
    EXPECT_THROW(read("-o a:1 -u WALLET -o NODE -u rpc", "SECRET"), std::invalid_argument);
}

TEST(Logins, APasswordFileIsTheNodesAmongAFilesPools) {
    const Scratch scratch;
    const std::string password = " --pass-file " + scratch.write("pass", "\xef\xbb\xbf two words \r\n");
    const std::string file = "-c " + scratch.write("rig.json", R"({"pools": [
        {"url": "stratum+tcp://pool:1", "user": "WALLET", "pass": "x"}, {"url": "node:1", "user": "rpc"},
        {"url": "stratum+tcp://spare:1"}]})");
    EXPECT_THAT(read(file + password),
                ElementsAre("pool WALLET x", "node rpc  two words ", "spare WALLET x"));
    EXPECT_THAT(refusal("--pass-file " + scratch.write("two", "a\nb\n")), HasSubstr("must hold one line"));
}

TEST(Logins, AFilesPasswordStaysItsNodesWhenTheCommandLineNamesAnotherPool) {
    const Scratch scratch;
    const std::string file =
        "-c " + scratch.write("rig.json", R"({"url": "node:1", "user": "rpc", "pass": "SECRET"})");
    EXPECT_THAT(read(file + " -o POOL -u WALLET"), ElementsAre("pool WALLET "));
    EXPECT_THAT(read(file + " -o node:2"), ElementsAre("node rpc SECRET"));
}

RC_GTEST_PROP(Logins, ANodesPasswordReachesNoOtherHostInEitherStyle, (bool leading)) {
    const auto before = *rc::gen::inRange(0, 3);
    const auto after = *rc::gen::inRange(0, 3);
    std::string line;
    for (int place = -before; place <= after; ++place) {
        const std::string url =
            place == 0 ? "NODE" : *rc::gen::element<std::string>("POOL", "TLS", "other:1");
        const std::string login =
            place == 0  ? *rc::gen::element<std::string>("-u rpc -p SECRET ", "-O rpc:SECRET ")
            : place < 0 ? *rc::gen::element<std::string>("-u me ", "-u me -p x ", "-O you:pw ")
                        : *rc::gen::element<std::string>("", "-u me ", "-u me -p x ");
        line += leading ? fmt::format("{}-o {} ", login, url) : fmt::format("-o {} {}", url, login);
    }
    try {
        for (const std::string& login : read(line))
            RC_ASSERT(login.contains("SECRET") == login.starts_with("node"));
    } catch (const std::invalid_argument& error) {
        RC_ASSERT(leading && std::string{error.what()}.contains("two ways"));
    }
}

}  // namespace
}  // namespace lodeminer::app
