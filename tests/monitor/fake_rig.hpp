#pragma once

#include <gtest/gtest.h>

#include "fake_nvml.hpp"
#include "helpers.hpp"
#include "monitor/sensors.hpp"
#include "sample_rig.hpp"

namespace lodeminer::test {

// For tests that read the fake NVML, which it leaves as it found it.
class FakeRig : public testing::Test {
protected:
    void TearDown() override {
        nvml.stuck = false;
        EXPECT_TRUE(eventually([&] { return nvml.users == 0 && nvml.waiting == 0; }))
            << "NVML was not shut down";
        nvml.celsius = FakeNvml{}.celsius.load();
        nvml.init_status = 0;
    }

    FakeNvml& nvml = fake_nvml();
    LogRecorder logged;
    monitor::SensorSettings sensor_settings{.interval = std::chrono::milliseconds{10},
                                            .max_age = std::chrono::hours{1},
                                            .library = fake_nvml_library};
};

}  // namespace lodeminer::test
