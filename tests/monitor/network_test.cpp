#include "monitor/network.hpp"

#include <gmock/gmock.h>

namespace lodeminer::monitor {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Bind, TakesAnAddressAPortOrBoth) {
    EXPECT_EQ(parse_api_bind("4069"), (Endpoint{"127.0.0.1", 4069, true}));
    EXPECT_EQ(parse_api_bind("0.0.0.0"), (Endpoint{"0.0.0.0", 4068, false}));
    EXPECT_EQ(parse_api_bind(" 10.0.0.2:65535 "), (Endpoint{"10.0.0.2", 65535, true}));
    EXPECT_EQ(parse_http_bind(":8080"), (Endpoint{"127.0.0.1", 8080, true}));
    EXPECT_EQ(parse_http_bind("LocalHost:0"), (Endpoint{"127.0.0.1", 0, true}));
    EXPECT_EQ(parse_http_bind("::1"), (Endpoint{"::1", default_http_port, false}));
    EXPECT_EQ(parse_http_bind("[::]"), (Endpoint{"::", default_http_port, false}));
    EXPECT_EQ(parse_http_bind("[::1]:80").text(), "[::1]:80");
}

TEST(Bind, PortZeroTurnsTheApiOff) {
    EXPECT_EQ(parse_api_bind("0"), std::nullopt);
    EXPECT_EQ(parse_api_bind("127.0.0.1:0"), std::nullopt);
}

TEST(Bind, NamesWhatIsWrong) {
    for (const auto& [text, cause] : {std::pair{"65536", "'65536' is not a port"},
                                      {"127.0.0.1:", "'' is not a port"},
                                      {"127.0.0.1:-1", "'-1' is not a port"},
                                      {"rig.example:80", "'rig.example' is not an IP address"},
                                      {"300.0.0.1", "'300.0.0.1' is not an IP address"},
                                      {"", "expected ADDRESS:PORT"}}) {
        EXPECT_THAT([given = text] { parse_api_bind(given); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
    }
}

TEST(Host, OnlyLoopbackNamesPass) {
    for (const char* host :
         {"localhost", "LOCALHOST:80", "127.0.0.1:4080", "127.1.2.3", "[::1]", "[::1]:1"}) {
        EXPECT_TRUE(names_loopback(host)) << host;
    }
    for (const char* host : {"", "rig.example", "localhost.example", "127.0.0.1.example:80", "10.0.0.1",
                             "localhost:80@rig.example", "0.0.0.0", "[::2]:80"}) {
        EXPECT_FALSE(names_loopback(host)) << host;
    }
}

TEST(AccessPolicy, ControlMustBeGranted) {
    EXPECT_EQ(AccessPolicy{}.access_of("127.0.0.1"), Access::read);
    EXPECT_EQ(AccessPolicy{.remote = true}.access_of("10.0.0.1"), Access::control);
    EXPECT_EQ(AccessPolicy{parse_api_allow("0/0")}.access_of("10.0.0.1"), Access::read);
    EXPECT_EQ(AccessPolicy{parse_api_allow("W:0/0")}.access_of("::1"), Access::control);
}

TEST(AccessPolicy, TheFirstMatchDecidesAndOthersAreNotServed) {
    AccessPolicy policy{parse_api_allow("R:192.168.1.9, w:192.168.1/25,10.0.0.7/8,")};
    EXPECT_EQ(policy.access_of("192.168.1.9"), Access::read);
    EXPECT_EQ(policy.access_of("192.168.1.127"), Access::control);
    EXPECT_EQ(policy.access_of("::ffff:192.168.1.1"), Access::control);
    EXPECT_EQ(policy.access_of("192.168.1.128"), Access::none);
    EXPECT_EQ(policy.access_of("10.255.0.1"), Access::read);
    EXPECT_EQ(policy.access_of("::1"), Access::none);

    policy.remote = true;
    EXPECT_EQ(policy.access_of("10.255.0.1"), Access::control);
    EXPECT_EQ(policy.access_of("192.168.1.9"), Access::read);
    EXPECT_EQ(policy.access_of("127.0.0.1"), Access::none);
}

TEST(AccessPolicy, RefusesWhatItCannotRead) {
    for (const char* text :
         {"", ",", "10.0.0", "10.0.0.1/33", "10.0.0.1/", "/0", "X:10.0.0.1", "W:", "rig"}) {
        EXPECT_THROW(parse_api_allow(text), std::invalid_argument) << text;
    }
}

}  // namespace
}  // namespace lodeminer::monitor
