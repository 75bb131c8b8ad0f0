#include <gmock/gmock.h>
#include <unistd.h>

#include "helpers.hpp"
#include "monitor/site.hpp"
#include "sample_rig.hpp"

namespace lodeminer::monitor {
namespace {

using testing::HasSubstr;
using testing::Not;

// Narrows the page to a small phone's width, and later notes what it made of itself.
constexpr const char* probe = R"html(<script>
document.documentElement.style.width = "320px";
setTimeout(() => {
  const boxes = [...document.querySelectorAll("body *:not(#chart *)")];
  const requests = performance.getEntriesByType("resource").map(request => new URL(request.name).pathname);
  document.body.textContent = [document.title, document.body.innerText.replace(/\s+/g, " "),
    "too wide: " + boxes.filter(box => box.getBoundingClientRect().right > 320).length,
    "images: " + document.images.length,
    "points: " + [...document.querySelectorAll("polyline")].map(line => line.points.length),
    "requests: " + [...new Set(requests)], ""].join("\n");
}, 3000);
</script>)html";

class Dashboard : public testing::Test {
protected:
    void SetUp() override {
        if (!test::installed("chromium")) GTEST_SKIP() << "chromium is not installed";
    }

    // What the probe saw after the page's second refresh, of which only the first `answers` succeed.
    std::string view(const RigStatus& rig, int answers = 2) {
        const auto site = [&](std::string_view path) {
            if (path == "/status" && answers-- <= 0) return Page{.status = 502};
            Page page = page_at(path, [&] { return test::snapshot_of(rig); });
            if (path == "/") page.body += probe;
            return page;
        };
        const HttpServer server{
            listen_on({}, "a test"), site, logged_.log(), {.lifetime = std::chrono::minutes{5}}};
        return test::run_command(
                   fmt::format(
                       "chromium --headless --disable-gpu --disable-quic --no-first-run "
                       "--disable-background-networking "
                       "--disable-component-update --disable-sync --no-proxy-server --window-size=500,900 "
                       "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "
                       "--user-data-dir=\"$SCRATCH/profile\" "
                       "{} --virtual-time-budget=3500 --dump-dom http://{}/ 2>/dev/null | sed -n "
                       "'/<body/,$p'",
                       geteuid() == 0 ? "--no-sandbox" : "", server.endpoint().text()))
            .output;
    }

private:
    test::LogRecorder logged_;
};

TEST_F(Dashboard, ShowsTheRigOnAPhoneAndFetchesOnlyItsStatus) {
    const std::string page = view(test::sample_rig());
    for (const char* part :
         {"Hash rate 3000.00 MH/s", "Credited by the pool 2900.00 MH/s", "3 rejected (13.0%)",
          "Temperature 61 °C", "Temperature unknown", "Efficiency 8000.00 kH/J", "spare mining",
          "Job not found 2", "too wide: 0\n", "points: 60,60\n", "requests: /status\n"}) {
        EXPECT_THAT(page, HasSubstr(part));
    }
}

TEST_F(Dashboard, OutsideTextStaysTextAndDoesNotWidenThePage) {
    const std::string page = view(test::rig_full_of(test::awkward_text + std::string(200, 'W')));
    for (const char* part : {"&lt;img src=x", "MH/s · lodeminer\n", "images: 0\n", "too wide: 0\n"}) {
        EXPECT_THAT(page, HasSubstr(part));
    }
}

TEST_F(Dashboard, SaysWhenTheMinerStopsAnswering) {
    const std::string page = view({.workers = {{}}}, 1);
    EXPECT_THAT(page, HasSubstr("the miner does not answer"));
    EXPECT_THAT(page, HasSubstr("CPU starting 0.00 H/s"));
    EXPECT_THAT(page, Not(testing::ContainsRegex("NaN|null|undefined")));
}

}  // namespace
}  // namespace lodeminer::monitor
