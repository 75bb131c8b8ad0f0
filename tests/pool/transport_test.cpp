// TLS, proxies and IPv6 under both protocols, and stopping while they hang.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <netdb.h>
#include <unistd.h>

#include "tests/pool/support/scripts.hpp"

// Stands in for the C library's, so that one name's look-up never returns and never leaves this process.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved ones.
int getaddrinfo(const char* name, const char* service, const addrinfo* hints, addrinfo** result) {
    while (name != nullptr && std::string_view{name} == "hangs.invalid") pause();
    return reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, hints,
                                                                                     result);
}

namespace lodeminer::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// The parameter is the URL's scheme.
class AnyProtocol : public testing::TestWithParam<std::string> {
public:
    // Plays the server up to the first job.
    static void serve(Rig& rig, Peer peer) {
        if (GetParam().starts_with("stratum")) {
            StratumScript{std::move(peer)}.start(rig);
        } else {
            HttpCall::read(std::move(peer)).value().reply(getwork_result());
            rig.next_job();
        }
    }

    Port port;
    pool::Settings settings;
};

struct Tls : AnyProtocol {
    void expect_mining(const Certificate& certificate) {
        Rig rig{{pool_at(port.url(GetParam()))}, settings};
        Peer peer = port.accept();
        ASSERT_TRUE(peer.start_tls(certificate));
        serve(rig, std::move(peer));
    }

    void expect_refusal(const Certificate& certificate, std::string_view cause) {
        Rig rig{{pool_at(port.url(GetParam()))}, settings};
        Peer peer = port.accept();
        EXPECT_EQ(peer.start_tls(certificate) ? peer.read_to_end() : "", "");
        rig.wait_for_log(cause);
    }
};

INSTANTIATE_TEST_SUITE_P(, Tls, testing::Values("stratum+ssl", "https"));

TEST_P(Tls, ACertificateNobodyVouchesForGetsNoByte) { expect_refusal(Certificate{}, "see --cert"); }

TEST_P(Tls, ASelfSignedServersPinIsShownReadyForUse) {
    const Certificate certificate;
    expect_refusal(certificate, "--pinned-key " + certificate.pin() + ",");
}

TEST_P(Tls, APortWithoutItIsNamedAsTheLikelyCause) {
    Rig rig{{pool_at(port.url(GetParam()))}};
    Peer peer = port.accept();
    peer.read(1);
    peer.send("{\"error\":\"malformed message\"}\n");
    rig.wait_for_log("if the port has no TLS, use");
}

TEST(WrongScheme, APortThatNeedsTlsIsNamedAsTheLikelyCause) {
    for (const std::string scheme : {"stratum+tcp", "http"}) {
        const Port port;
        Rig rig{{pool_at(port.url(scheme))}};
        EXPECT_FALSE(port.accept().start_tls(Certificate{}));
        rig.wait_for_log("if the port needs TLS");
    }
}

TEST(WrongScheme, AStratumPoolThatIsTakenForHttpIsNamedAsTheLikelyCause) {
    for (const std::string answer : {"", "{\"id\":null,\"error\":[20,\"malformed\"]}\n"}) {
        const Port port;
        Rig rig{{pool_at(fmt::format("127.0.0.1:{}", port.number()))}};
        Peer peer = port.accept();
        peer.read_until("}");
        peer.send(answer);
        peer.close();
        rig.wait_for_log("for a Stratum pool use stratum+tcp://");
    }
}

TEST(WrongScheme, IsNotSuspectedOfAClosedPortOrOfAPoolThatHasAnswered) {
    const Port closed{Port::Kind::refusing};
    const Port port;
    Rig rig{{pool_at(closed.url("stratum+tcp")), pool_at(port.url("stratum+tcp"))}};
    StratumScript pool{port.accept()};
    pool.subscribe();
    pool.authorize();
    pool.sync();
    pool.peer().close();
    rig.wait_for_log("connection failed", 2);
    EXPECT_THAT(rig.log(), Not(HasSubstr("TLS")));
}

TEST_P(Tls, TheUsersCertificateIsTrustedAndNoOther) {
    const Certificate certificate;
    settings.transport.certificate_file = certificate.file();
    expect_mining(certificate);
    expect_refusal(Certificate{}, "certificate");
}

TEST_P(Tls, AnExpiredCertificateIsRefused) {
    const Certificate expired{"IP:127.0.0.1", -1};
    settings.transport.certificate_file = expired.file();
    expect_refusal(expired, "expired");
}

TEST_P(Tls, ACertificateForAnotherNameIsRefused) {
    const Certificate misnamed{"DNS:pool.example"};
    settings.transport.certificate_file = misnamed.file();
    expect_refusal(misnamed, "subject name");
}

TEST_P(Tls, APinnedKeyIdentifiesTheServer) {
    const Certificate misnamed{"DNS:pool.example"};
    settings.transport.pinned_key = misnamed.pin();
    expect_mining(misnamed);
    expect_refusal(Certificate{}, "pinned");
}

TEST_P(Tls, AHandshakeThatHangsDoesNotDelayStopping) {
    Rig rig{{pool_at(port.url(GetParam()))}};
    Peer peer = port.accept();
    peer.read(1);
    EXPECT_EQ(rig.stop(), pool::Outcome::stopped);
}

TEST(TlsStream, DeliversAllOfABurstAndAllOfABacklog) {
    const Certificate certificate;
    const Port port;
    Rig rig{{pool_at(port.url("stratum+tls"))}, {.transport = {.certificate_file = certificate.file()}}};
    StratumScript pool{port.accept()};
    pool.peer().start_tls(certificate);
    pool.start(rig);
    EXPECT_EQ(facts_of(pool.give_job(rig, with(notify_params("big"), 3, std::string(1 << 20, 'c')))).id,
              "big");

    // The answers pile up while we do not read, and must come whole once we do.
    const Json id = std::string(100'000, 'i');
    for (unsigned i = 0; i < 40; ++i) pool.call("mining.ping", Json::array({}), id);
    for (unsigned i = 0; i < 40; ++i) ASSERT_TRUE(pool.next()["id"] == id);
}

struct Route : AnyProtocol {
    // The proxy's end then plays the server itself, so nothing ever reaches `port`.
    void serve_through(Rig& rig, Peer peer) const {
        if (GetParam() == "stratum+tcps" || GetParam() == "https") peer.start_tls(certificate);
        serve(rig, std::move(peer));
        EXPECT_FALSE(port.has_caller());
        EXPECT_THAT(rig.log(), Not(HasSubstr("p@ss")));
    }

    Route() { settings.transport.certificate_file = certificate.file(); }

    Certificate certificate{"DNS:localhost,IP:::1"};
    Port proxy;
};

INSTANTIATE_TEST_SUITE_P(, Route, testing::Values("stratum+tcp", "stratum+tcps", "http", "https"));

TEST_P(Route, ThroughSocks5WithALogin) {
    using namespace std::string_literals;
    settings.transport.proxy = proxy.url("socks5h", "me:p@ss@127.0.0.1");
    Rig rig{{pool_at(port.url(GetParam(), "localhost"))}, settings};
    Peer peer = proxy.accept();
    peer.read(peer.read(2).value()[1]);
    peer.send("\5\2");
    EXPECT_EQ(peer.read(9), "\1\2me\4p@ss");
    peer.send("\1\0"s);
    EXPECT_EQ(peer.read(14), "\5\1\0\3\x09localhost"s);
    EXPECT_EQ(peer.read(2),
              (std::string{static_cast<char>(port.number() >> 8), static_cast<char>(port.number())}));
    peer.send("\5\0\0\1\0\0\0\0\0\0"s);
    serve_through(rig, std::move(peer));
}

TEST_P(Route, ThroughAnHttpProxy) {
    settings.transport.proxy = fmt::format("me:p@ss@127.0.0.1:{}", proxy.number());
    Rig rig{{pool_at(port.url(GetParam(), "localhost"))}, settings};
    Peer peer = proxy.accept();
    if (GetParam() != "http") {
        const std::string request = peer.read_until("\r\n\r\n").value();
        EXPECT_THAT(request, testing::StartsWith(fmt::format("CONNECT localhost:{} ", port.number())));
        EXPECT_THAT(request, HasSubstr("Proxy-Authorization: Basic bWU6cEBzcw=="));
        peer.send("HTTP/1.1 200 OK\r\n\r\n");
    }
    serve_through(rig, std::move(peer));
}

TEST_P(Route, OverIpv6) {
    std::optional<Port> ipv6;
    try {
        ipv6.emplace(Port::Kind::ipv6);
    } catch (const std::system_error&) {
        GTEST_SKIP() << "this machine has no ::1";
    }
    Rig rig{{pool_at(ipv6->url(GetParam(), "[::1]"))}, settings};
    serve_through(rig, ipv6->accept());
}

TEST_P(Route, AProxyThatHangsDoesNotDelayStopping) {
    settings.transport.proxy = proxy.url("socks5");
    Rig rig{{pool_at(port.url(GetParam()))}, settings};
    Peer peer = proxy.accept();
    peer.read(1);
    EXPECT_EQ(rig.stop(), pool::Outcome::stopped);
}

TEST(HttpsProxy, IsTrustedOnlyWithItsCertificate) {
    const Certificate certificate;
    const Port proxy;
    const Port port;
    pool::Settings settings{.transport = {.proxy = proxy.url("https")}};
    const std::vector pools{pool_at(port.url("stratum+tcp"))};
    {
        Rig doubting{pools, settings};
        EXPECT_FALSE(proxy.accept().start_tls(certificate));
        doubting.wait_for_log("--cert");
    }
    settings.transport.certificate_file = certificate.file();
    Rig rig{pools, settings};
    Peer peer = proxy.accept();
    ASSERT_TRUE(peer.start_tls(certificate));
    EXPECT_THAT(peer.read_until("\r\n\r\n").value(), testing::StartsWith("CONNECT"));
    peer.send("HTTP/1.1 200 OK\r\n\r\n");
    StratumScript{std::move(peer)}.start(rig);
}

TEST(Environment, NamesNoProxy) {
    const Port proxy;
    const Port port;
    setenv("all_proxy", proxy.url("socks5").c_str(), 1);
    setenv("no_proxy", "", 1);
    Rig rig{{pool_at(port.url("stratum+tcp"))}};
    StratumScript{port.accept()}.start(rig);
    EXPECT_FALSE(proxy.has_caller());
}

TEST(NameLookUp, ThatHangsDelaysNeitherFailoverNorStopping) {
    const Port port;
    Rig rig{{pool_at("stratum+tcp://hangs.invalid:1"), pool_at(port.url("stratum+tcp"))}};
    rig.pass_time(30s);
    StratumScript spare{port.accept()};
    spare.start(rig);
    rig.pass_time(1s);
    EXPECT_EQ(rig.status().state, PoolState::connecting);
    EXPECT_EQ(rig.stop(), pool::Outcome::stopped);
}

}  // namespace
}  // namespace lodeminer::test
