#include <gmock/gmock.h>

#include "helpers.hpp"
#include "monitor/http_server.hpp"
#include "monitor/text_conversation.hpp"
#include "sample_rig.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using test::ask;
using test::http_get;
using test::TcpClient;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

// Both servers, on ports of their own.
struct Servers {
    explicit Servers(ClientLimits limits = {.lifetime = 1h}, const AccessPolicy& policy = {})
        : text(listen_on({}, "a test"),
               text_api(policy, {[this] { return test::snapshot_of(rig); }, {}, logged.log()}), logged.log(),
               limits),
          http(listen_on({}, "a test"), site, logged.log(), limits) {}

    static Page site(std::string_view path) {
        if (path == "/broken") throw std::runtime_error("broken page");
        return {.body = path == "/large" ? std::string(8 << 20, 'x') : "page"};
    }

    void expect_serving() const {
        EXPECT_THAT(ask(text.endpoint(), "help"), EndsWith("hwinfo\n|\0"s));
        EXPECT_THAT(http_get(http.endpoint(), "/"), EndsWith("\r\n\r\npage"));
    }

    const RigStatus rig = test::sample_rig();
    test::LogRecorder logged;
    TcpServer text;
    HttpServer http;
};

TEST(Servers, TheOldestOfTooManyIdleClientsGiveWay) {
    const Servers servers{{.connections = 4, .lifetime = 1h}};
    std::vector<TcpClient> idle;
    for (int i = 0; i < 40; ++i) {
        idle.emplace_back(servers.text.endpoint());
        idle.emplace_back(servers.http.endpoint());
    }
    servers.expect_serving();
    EXPECT_EQ(idle[0].read_all(), "");
    EXPECT_EQ(idle[1].read_all(), "");
}

TEST(Servers, SilentAndDrippingClientsRunOutOfTime) {
    const Servers servers{{.lifetime = 50ms}};
    EXPECT_EQ(TcpClient{servers.text.endpoint()}.read_all(), "");
    EXPECT_EQ(TcpClient{servers.http.endpoint()}.read_all(), "");
    for (const Endpoint& server : {servers.text.endpoint(), servers.http.endpoint()}) {
        const TcpClient dripping{server};
        dripping.send("GET /");
        EXPECT_TRUE(test::eventually([&] { return !dripping.send("a"); }));
    }
    EXPECT_EQ(servers.logged.text(), "");
}

TEST(Servers, OversizedRequestsAreRefused) {
    const Servers servers;
    EXPECT_EQ(ask(servers.text.endpoint(), "pool|" + std::string(max_text_request_size, '0')), "");
    EXPECT_THAT(http_get(servers.http.endpoint(), "/" + std::string(HttpServer::max_header_memory, 'a')),
                testing::Not(HasSubstr("200 OK")));
    servers.expect_serving();
}

TEST(Servers, ClientsThatLeaveEarlyOrNeverReadHarmNobody) {
    const Servers servers;
    const TcpClient stalled{servers.http.endpoint()};
    stalled.send("GET /large HTTP/1.0\r\n\r\n");
    TcpClient{servers.http.endpoint()}.send("GET /large HTTP/1.0\r\n\r\n");
    TcpClient{servers.text.endpoint()}.send("histo");
    servers.expect_serving();
    EXPECT_GT(stalled.read_all().size(), 8 << 20);
}

TEST(TextApiServer, AnswersAGetWithLongHeadersInFull) {
    const Servers servers;
    EXPECT_THAT(http_get(servers.text.endpoint(), "/pool", std::string(3000, 'h')), EndsWith(";LAST=9|"));
}

TEST(TextApiServer, TakesACommandThatIsTypedKeyByKey) {
    const Servers servers;
    for (const auto& [typed, reply] : {std::pair{"summary"s, "NAME="}, {"pool|0\n", "POOL=main;"}}) {
        const TcpClient client{servers.text.endpoint()};
        for (const char key : typed) {
            EXPECT_TRUE(client.send({&key, 1}));
            servers.expect_serving();
        }
        EXPECT_THAT(client.read_all(), StartsWith(reply));
    }
}

TEST(TextApiServer, CanBeReadWithCurl) {
    if (!test::installed("curl")) GTEST_SKIP() << "curl is not installed";
    const Servers servers;
    const std::string url = "http://" + servers.text.endpoint().text() + "/summary";
    EXPECT_THAT(test::run_command("curl --silent --fail --noproxy '*' " + url).output, StartsWith("NAME="));
}

TEST(TextApiServer, DoesNotServeClientsThatAreNotListed) {
    const Servers servers{{}, {parse_api_allow("W:192.168.1.0/24")}};
    EXPECT_EQ(ask(servers.text.endpoint(), "summary"), "");
}

TEST(HttpServer, RefusesForeignHostsOnLoopback) {
    const Servers servers;
    EXPECT_THAT(http_get(servers.http.endpoint(), "/", "rig.example"), StartsWith("HTTP/1.1 403"));
    EXPECT_THAT(http_get(servers.http.endpoint(), "/", "127.0.0.1:9"), StartsWith("HTTP/1.1 200"));
}

TEST(HttpServer, IsReadOnlyAndKeepsPagesFromFetchingElsewhere) {
    const Servers servers;
    const auto request = [&](const std::string& method) {
        return ask(servers.http.endpoint(), method + " / HTTP/1.1\r\nHost: localhost\r\n\r\n");
    };
    EXPECT_THAT(request("POST"), StartsWith("HTTP/1.1 405"));
    EXPECT_THAT(request("HEAD"), EndsWith("\r\n\r\n"));
    EXPECT_THAT(request("GET"), HasSubstr("Content-Security-Policy: default-src 'none';"));
}

TEST(HttpServer, OutlivesAPageThatThrows) {
    const Servers servers;
    EXPECT_EQ(http_get(servers.http.endpoint(), "/broken"), "");
    EXPECT_TRUE(servers.logged.has("broken page"));
    servers.expect_serving();
}

}  // namespace
}  // namespace lodeminer::monitor
