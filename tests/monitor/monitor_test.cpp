#include "monitor/monitor.hpp"

#include <gmock/gmock.h>

#include "fake_rig.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::string_literals;
using test::eventually;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Monitoring : public test::FakeRig {
protected:
    Monitor start(Settings settings) {
        settings.sensors = sensor_settings;
        const auto status = [this] {
            ++samples;
            return rig;
        };
        const auto set_too_hot = [this](std::size_t worker, bool hot) {
            calls.log().info("{} {}", worker, hot);
        };
        return {settings,
                logged.log(),
                {.status = status, .quit = [this] { calls.log().info("quit"); }, .set_too_hot = set_too_hot}};
    }

    // Returns once the monitor has acted on that temperature.
    void heat_to(const Monitor& monitor, unsigned celsius) {
        nvml.celsius = celsius;
        const std::string field = celsius > 0 ? fmt::format("TEMP={}.0", celsius) : "TEMP=-1.0";
        ASSERT_TRUE(eventually(
            [&] { return test::ask(*monitor.api_endpoint(), "threads").find(field) != field.npos; }));
        ASSERT_TRUE(eventually([&, seen = samples.load()] { return samples > seen + 1; }));
    }

    RigStatus rig = test::sample_rig();
    std::atomic<int> samples = 0;
    test::LogRecorder calls;
};

TEST_F(Monitoring, ServesSensorsAndLogsTheTable) {
    const Monitor monitor = start({.http = Endpoint{}, .table_interval = std::chrono::seconds{1}});
    EXPECT_TRUE(logged.has("Dashboard at http://" + monitor.http_endpoint()->text() + "/\n"));
    EXPECT_TRUE(eventually([&] { return logged.has("7984.03 kH/J     61 C"); }));
    EXPECT_THAT(test::http_get(*monitor.http_endpoint(), "/metrics"),
                HasSubstr("power_watts{gpu=\"0\"} 250.5\n"));
}

TEST_F(Monitoring, PausesEveryThreadOfAHotCardUntilItHasCooled) {
    rig.workers.push_back(rig.workers[0]);
    const Monitor monitor = start({.api = Endpoint{}, .max_celsius = 80, .resume_celsius = 70});
    heat_to(monitor, 80);
    EXPECT_EQ(calls.text(), "");
    for (const unsigned celsius : {81, 70, 0}) heat_to(monitor, celsius);
    EXPECT_EQ(calls.text(), "0 true\n2 true\n");
    heat_to(monitor, 69);
    EXPECT_EQ(calls.text(), "0 true\n2 true\n0 false\n2 false\n");
    EXPECT_THAT(logged.text(), HasSubstr("GPU #0: 81 C is above 80 C; pausing until it is below 70 C\n"
                                         "GPU #0: its temperature is unknown, so it stays paused\n"
                                         "GPU #0: cooled to 69 C; resuming\n"));
}

TEST_F(Monitoring, ResumesFiveDegreesLowerByDefault) {
    const Monitor monitor = start({.max_celsius = 60});
    EXPECT_TRUE(eventually([&] { return logged.has("below 55 C"); }));
}

TEST_F(Monitoring, SaysWhenItCannotGuardACard) {
    nvml.init_status = 9;
    const Monitor monitor = start({.max_celsius = 60});
    EXPECT_TRUE(
        eventually([&] { return logged.has("GPU #2: its temperature is unknown, so --max-temp cannot"); }));
}

TEST_F(Monitoring, SaysGoodbyeAndQuitsAndCanHaveItsPortAgainAtOnce) {
    Endpoint api{.port_named = true};
    {
        const Monitor monitor = start({.api = api, .access = {.remote = true}});
        api.port = monitor.api_endpoint()->port;
        EXPECT_EQ(test::ask(api, "quit"), "bye|\0"s);
        EXPECT_TRUE(eventually([&] { return calls.has("quit"); }));
    }
    EXPECT_NO_THROW(start({.api = api}));
}

TEST_F(Monitoring, ATakenPortIsAnErrorOnlyIfItWasNamed) {
    const Listener other = listen_on({}, "a test");
    Endpoint taken = other.endpoint;
    const Monitor monitor = start({.api = taken, .http = taken});
    EXPECT_EQ(monitor.api_endpoint(), std::nullopt);
    EXPECT_NE(monitor.http_endpoint().value().port, taken.port);
    EXPECT_TRUE(logged.has(taken.text() + " for the API: Address already in use; mining without it"));

    taken.port_named = true;
    EXPECT_THAT([&] { start({.api = taken}); }, ThrowsMessage<std::runtime_error>(HasSubstr(taken.text())));
    EXPECT_THAT([&] { start({.http = taken}); }, ThrowsMessage<std::runtime_error>(HasSubstr("for HTTP")));
}

}  // namespace
}  // namespace lodeminer::monitor
