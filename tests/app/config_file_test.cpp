#include <gmock/gmock.h>
#include <poll.h>
#include <sys/socket.h>

#include <future>

#include "app/commands/transactions_file.hpp"
#include "loading.hpp"
#include "scratch.hpp"
#include "support/tcp_server.hpp"

namespace lodeminer::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ConfigFileTest : public testing::Test {
public:
    std::string config(std::string_view text) const { return "-c " + scratch.write("rig.json", text); }

    Scratch scratch;
};

constexpr std::string_view two_pools = R"({
  "algo": "skein", "intensity": "24,23.5", "timeout": 90, "quiet": true, "user": "me",
  "pools": [
    {"name": "main", "url": "stratum+tcp://a:1", "pass": "hunter2"},
    {"url": "stratum+tcp://b:1", "user": "other", "algo": "phi", "disabled": 0}
  ]
})";

TEST_F(ConfigFileTest, MeansTheSameAsTheCommandLine) {
    const std::string line =
        "-a skein -i 24,23.5 -T 90 -q -o stratum+tcp://a:1 -u me -p hunter2 --pool-name main "
        "-o stratum+tcp://b:1 -u other --pool-algo phi";
    EXPECT_EQ(load(config(two_pools)).description.dump(), load(line).description.dump());
    EXPECT_THAT(logins(config(two_pools)), ElementsAre("a me hunter2 skein", "b other hunter2 phi"));
}

TEST_F(ConfigFileTest, MayBeWrittenAsPeopleWriteIt) {
    const std::string untidy =
        "\xef\xbb\xbf{\"_note\": \"a \\\"quote\\\": \\\\\", \"_note\": {\"x\": 1, \"x\": 2},\r\n"
        R"("POOLS": [{"pass": "hunter2", "URL": " stratum+tcp://a:1 ", "Name": "main"}, {"_url": "spare"},)"
        R"({"url": "stratum+tcp://b:1", "user": "other", "pool_algo": "PHI1612", "disabled": "No"}],)"
        R"("Algo": "Skein", "intensity": [24, "23.5"], "timeout": "90", "quiet": "true", "user": "me",)"
        R"("debug": false, "proxy": null, "devices": [], "statsavg": 30.0, "benchmark": false})"
        "\r\n";
    const std::string tidy = load(config(two_pools)).description.dump();
    EXPECT_EQ(load(config(untidy)).description.dump(), tidy);
}

TEST_F(ConfigFileTest, KeysThatCcminerPassesOverAreNoError) {
    const Settings settings = load(config(R"({"algo": "keccak", "protocol": false, "config": "other.json",
        "pools": [{"url": "a:1", "timeout": 150, "diff-factor": 2}]})"))
                                  .settings;
    EXPECT_THAT(settings.warnings, ElementsAre(HasSubstr(R"("config" is ignored)"),
                                               HasSubstr(R"(line 2: "timeout" is ignored)")));
    EXPECT_EQ(settings.pools.at(0).difficulty_multiplier, 0.5);
}

TEST_F(ConfigFileTest, AWholeNumberMayHaveAPoint) {
    EXPECT_THAT(load("--demo " + config(R"({"devices": [0.0, 1e1]})")).settings.devices.selection,
                ElementsAre("0", "10"));
}

TEST_F(ConfigFileTest, TheCommandLineWins) {
    const std::string file = config(two_pools);
    EXPECT_EQ(load("-T 5 " + file).settings.client.timeout.count(), 5);
    EXPECT_THAT(logins(file + " -a zr5 -u you"), ElementsAre("a you hunter2 zr5", "b you hunter2 phi"));
    EXPECT_THAT(logins(file + " -o c:1"), ElementsAre("c me  skein"));
    EXPECT_EQ(load("--demo " + config(R"({"benchmark": true})")).settings.mode, Mode::demo);
}

TEST_F(ConfigFileTest, TheDescriptionHasNoSecretAndReadsBack) {
    const std::string described =
        load(config(two_pools) + " -x socks5://me:hunter2@c:1 --api-allow W:10.0.0.0/8").description.dump();
    EXPECT_THAT(described, Not(HasSubstr("hunter2")));
    EXPECT_EQ(load(config(described) + " -p x").description.dump(), described);
}

TEST_F(ConfigFileTest, AMistakeIsNamedWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"{\n\"algp\": 1}", R"(line 2: "algp": unknown key; did you mean 'algo'?)"},
        {"{\n\n\"timeout\": \"soon\"}", R"(line 3: "timeout": expected a whole number)"},
        {"{\"algo\": \"phi\",\n\"ALGO\": \"zr5\"}", R"(line 2: "ALGO": it is also on line 1)"},
        {R"({"quiet": "maybe"})", R"(line 1: "quiet": expected true or false, not 'maybe')"},
        {R"({"pass": 1.50})", R"(line 1: "pass": put the value in quotes)"},
        {R"({"algo": ["phi", "zr5"]})", R"(line 1: "algo": expected a single value)"},
        {R"({"pools": ["a:1"]})", R"(line 1: "pools": expected a list of objects)"},
        {"{\"pools\": [\n{\"user\": \"me\"}]}", R"(line 2: "user": this pool has no "url")"},
        {R"({"pools": [{"url": "a:1", "disabeld": 1}]})",
         R"(line 1: "disabeld": unknown key; did you mean 'disabled'?)"},
        {R"({"pools": [{"url": "a:1", "proxy": "b:1"}]})", R"(line 1: "proxy": it holds for all pools)"},
        {"{\"algo\": \"phi\",\n}", "line 2, column 1: "},
        {"[]", "line 1: expected one object"},
        {R"({"remarks": "x"})", R"(line 1: "remarks": unknown key; if it is a comment, start it with _)"},
    };
    for (const auto& [text, message] : mistakes)
        EXPECT_THAT(refusal(config(text)), HasSubstr("rig.json, " + message));
    EXPECT_THAT(refusal(config("{\"pass\": hunter2}")), Not(HasSubstr("hunter")));
}

TEST_F(ConfigFileTest, AFileThatCannotBeReadSaysWhy) {
    using namespace std::string_view_literals;
    EXPECT_THAT(refusal("-c " + scratch.path("none")), HasSubstr("none: No such file or directory"));
    EXPECT_THAT(refusal("-c " + scratch.path("")), HasSubstr("Is a directory"));
    EXPECT_THAT(refusal("-c /dev/zero"), HasSubstr("is larger than 1 MB"));
    EXPECT_THAT(refusal(config("\xff\xfe{\0}\0"sv)), HasSubstr("save it as UTF-8"));
}

TEST_F(ConfigFileTest, TheDefaultFileIsReadOnlyWhenThereIsNoPool) {
    const auto name_for = [file = scratch.write("ccminer.conf", two_pools)](const std::string& options) {
        return load_settings({.arguments = words_of("lodeminer " + options), .default_config_file = file})
            .settings.files.config.name;
    };
    EXPECT_EQ(name_for("-q"), scratch.path("ccminer.conf"));
    EXPECT_EQ(name_for("-a phi -o a:1"), "");
    EXPECT_EQ(name_for("--benchmark"), "");
}

// Answers one request, and returns it.
std::string serve(const Listener& listener, const std::string& status, std::string_view body) {
    const auto await = [](const Descriptor& socket) {
        pollfd source{socket.get(), POLLIN, 0};
        poll(&source, 1, 60'000);
    };
    await(listener.socket);
    const Descriptor client{accept(listener.socket.get(), nullptr, nullptr)};
    await(client);
    std::string request(4096, '\0');
    request.resize(recv(client.get(), request.data(), request.size(), 0));
    const std::string reply = "HTTP/1.0 " + status + "\r\n\r\n" + std::string{body};
    send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
    return request;
}

TEST_F(ConfigFileTest, CanComeFromAUrl) {
    const Listener listener = listen_on({}, "a test");
    const std::string address = listener.endpoint.text() + "/rig.json";
    auto request = std::async(std::launch::async, serve, std::cref(listener), "200 OK", two_pools);
    EXPECT_THAT(logins("-c http://" + address), ElementsAre("a me hunter2 skein", "b other hunter2 phi"));
    EXPECT_THAT(request.get(), testing::StartsWith("GET /rig.json "));

    request =
        std::async(std::launch::async, serve, std::cref(listener), "200 OK", R"({"on-event": "reboot"})");
    EXPECT_THAT(refusal("-c http://" + address), testing::HasSubstr("on-event is not taken from a URL"));

    request = std::async(std::launch::async, serve, std::cref(listener), "404 Not Found", "");
    EXPECT_EQ(refusal("-c http://me:hunter2@" + address + "?token=hunter3"),
              "cannot fetch http://" + listener.endpoint.text() + "/...: HTTP status 404");
}

TEST_F(ConfigFileTest, TransactionsAreReadAsSavedAndMistakesNamed) {
    const auto read = [&](std::string_view text) { return read_transactions(scratch.write("txs", text)); };
    EXPECT_EQ(read("\xef\xbb\xbf 0A0b0c0d \r\n\r\n0x0102030405"),
              (Transactions{{10, 11, 12, 13}, {1, 2, 3, 4, 5}}));
    for (const auto& mistake : {std::pair{"01020304\n\n0102030", "txs, line 3: "},
                                {"010203", "line 1: too short for a transaction"},
                                {"\n", "holds no transaction"}}) {
        EXPECT_THAT([&] { read(mistake.first); },
                    testing::ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.second)));
    }
}

}  // namespace
}  // namespace lodeminer::app
