#include <gtest/gtest.h>

#include "helpers.hpp"
#include "monitor/metrics.hpp"
#include "sample_rig.hpp"

namespace lodeminer::monitor {
namespace {

TEST(Promtool, FindsNothingWrongWithTheMetrics) {
    if (!test::installed("promtool")) GTEST_SKIP() << "promtool is not installed";
    for (const RigStatus& rig : {test::sample_rig(), test::rig_full_of(test::awkward_text),
                                 test::rig_full_of("\"\\\r\n} é"), RigStatus{.workers = {{}, {}}}}) {
        const auto check =
            test::run_command("promtool check metrics 2>&1", prometheus_metrics(test::snapshot_of(rig)));
        EXPECT_EQ(check.status, 0);
        EXPECT_EQ(check.output, "");
    }
}

}  // namespace
}  // namespace lodeminer::monitor
