#include "fake_rig.hpp"

namespace lodeminer::monitor {
namespace {

using test::eventually;

class Sensing : public test::FakeRig {
protected:
    void start() { sensors.emplace(std::vector{full, bare, absent}, logged.log(), sensor_settings); }

    void start_and_wait() {
        start();
        ASSERT_TRUE(eventually([&] { return sensors->ready(); }));
    }

    void TearDown() override {
        sensors.reset();
        FakeRig::TearDown();
    }

    const GpuInfo full = *test::sample_rig().workers[0].gpu;
    const GpuInfo bare = *test::sample_rig().workers[1].gpu;
    const GpuInfo absent{.index = 5, .pci_address = "0000:ff:00.0"};
    std::optional<Sensors> sensors;
};

TEST_F(Sensing, FindsACardByItsAddressAndConvertsTheUnits) {
    start_and_wait();
    const CardReading reading = sensors->latest(full);
    EXPECT_EQ(reading.celsius, 61);
    EXPECT_EQ(reading.fan_percent, 55);
    EXPECT_EQ(reading.watts, 250.5);
    EXPECT_EQ(reading.limit_watts, 300);
    EXPECT_EQ(reading.joules, 5'000'000'000.5);
    EXPECT_EQ(reading.core_mhz, 2610);
    EXPECT_EQ(reading.memory_mhz, 10251);
    EXPECT_EQ(reading.performance_state, 2U);
    EXPECT_EQ(reading.throttled_by, (std::vector<std::string_view>{"power_limit", "temperature"}));
    const CardIdentity identity = reading.identity.value();
    EXPECT_EQ(fmt::format("{} {:x}:{:x} {} {} {}", identity.nvml_index, identity.vendor_id,
                          identity.device_id, identity.serial, identity.bios, identity.driver),
              "1 10de:2684 1320921034567 95.02.18.80.5F 580.65.06");
}

TEST_F(Sensing, WhatCannotBeReadIsUnknown) {
    start_and_wait();
    const CardReading reading = sensors->latest(bare);
    EXPECT_EQ(reading.celsius, 48);
    EXPECT_TRUE(reading.throttled_by.value().empty());
    EXPECT_FALSE(reading.fan_percent || reading.watts || reading.joules || reading.performance_state);
    EXPECT_FALSE(sensors->latest(absent).celsius);
    EXPECT_EQ(logged.text(), "GPU #5: NVML has no card at 0000:ff:00.0, so its sensors are unknown\n");
}

TEST_F(Sensing, AMissingLibraryIsNamed) {
    sensor_settings.library = "libabsent.so.1";
    start_and_wait();
    EXPECT_FALSE(sensors->latest(full).celsius);
    EXPECT_TRUE(logged.has("unknown: libabsent.so.1"));
}

TEST_F(Sensing, ALibraryThatDoesNotStartGivesItsCause) {
    nvml.init_status = 9;
    start_and_wait();
    EXPECT_TRUE(logged.has("NVML did not start: Driver Not Loaded"));
}

TEST_F(Sensing, AStuckStartHoldsUpNeitherReadingNorStopping) {
    nvml.stuck = true;
    start();
    ASSERT_TRUE(eventually([&] { return nvml.waiting == 1; }));
    EXPECT_FALSE(sensors->ready());
    EXPECT_FALSE(sensors->latest(full).celsius);
    sensors.reset();
    EXPECT_EQ(nvml.waiting, 1);
}

TEST_F(Sensing, AStuckDriverMakesReadingsUnknownRatherThanFrozen) {
    sensor_settings.max_age = std::chrono::milliseconds{200};
    start_and_wait();
    nvml.stuck = true;
    EXPECT_TRUE(eventually([&] { return nvml.waiting == 1 && !sensors->latest(full).celsius; }));
    nvml.stuck = false;
    EXPECT_TRUE(eventually([&] { return sensors->latest(full).celsius == 61; }));
}

}  // namespace
}  // namespace lodeminer::monitor
