#include <gtest/gtest.h>

#include <regex>

#include "helpers.hpp"
#include "monitor/metrics.hpp"
#include "sample_rig.hpp"
#include "tests/support/data.hpp"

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

TEST(Promtool, PassesTheAlertRulesWhichNameOnlyMetricsThatExist) {
    if (!test::installed("promtool")) GTEST_SKIP() << "promtool is not installed";
    const std::string rules =
        test::read_file(test::source_dir() / "packaging/prometheus/lodeminer-alerts.yml");
    const auto check = test::run_command(
        fmt::format("(cat >$SCRATCH/lodeminer-alerts.yml && cp '{}' $SCRATCH && cd $SCRATCH && "
                    "promtool check rules lodeminer-alerts.yml && promtool test rules alerts_test.yml) 2>&1",
                    (test::source_dir() / "tests/monitor/alerts_test.yml").string()),
        rules);
    EXPECT_EQ(check.status, 0) << check.output;

    const std::string metrics = prometheus_metrics(test::snapshot_of(test::sample_rig()));
    const std::regex name{"lodeminer_\\w+"};
    for (std::sregex_iterator found{rules.begin(), rules.end(), name}; found != std::sregex_iterator{};
         ++found)
        EXPECT_TRUE(metrics.contains("# TYPE " + found->str() + ' ')) << found->str();
}

}  // namespace
}  // namespace lodeminer::monitor
