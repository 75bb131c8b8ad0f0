#include <gmock/gmock.h>
#include <unistd.h>

#include "helpers.hpp"
#include "lodeminer/hex.hpp"
#include "monitor/site.hpp"
#include "sample_rig.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Shows the dashboard in a frame the size of a phone, selects the wallet and scrolls to the end. Then it
// notes what the page has made of itself.
constexpr const char* probe = R"html(<body><script>
const frame = document.body.appendChild(document.createElement("iframe"));
frame.style = `width: ${width}px; height: 640px; border: 0`;
frame.srcdoc = new TextDecoder().decode(Uint8Array.from(hex.match(/../g), pair => parseInt(pair, 16)));
const all = selector => [...frame.contentDocument.querySelectorAll(selector)];
const inView = () => all("header *, h2, .note").filter(box => {
  const {top, bottom} = box.getBoundingClientRect();
  return top >= 0 && bottom <= 640;
}).map(box => box.textContent).join("|");
const lines = box => {
  const range = frame.contentDocument.createRange();
  range.selectNodeContents(box.firstChild);
  return range.getClientRects().length;
};
let firstScreen;
setTimeout(() => {
  firstScreen = inView();
  const wallet = all(".pool p").find(line => line.textContent.includes("wallet"));
  if (wallet) frame.contentDocument.getSelection().selectAllChildren(wallet);
  frame.contentWindow.scrollTo(0, 1e6);
}, 1000);
setTimeout(() => {
  const page = frame.contentDocument;
  const requests = frame.contentWindow.performance.getEntriesByType("resource").map(request => new URL(request.name).pathname);
  document.body.textContent = [page.title, page.body.innerText.replace(/\s+/g, " "),
    "first screen: " + firstScreen,
    "last screen: " + inView(),
    "selected: " + page.getSelection(),
    "too wide: " + all("body *:not(#chart *)").filter(box => box.getBoundingClientRect().right > width).length,
    "broken numbers: " + all("dd, .figure").filter(box => /^[\d,.]+$/.test(box.firstChild.textContent) &&
      (lines(box) > 1 || box.scrollWidth > box.clientWidth)).length,
    "green: " + all(".good").length,
    "images: " + page.images.length,
    "points: " + all("polyline").map(line => line.points.length),
    "fault marks: " + all("line.fault").length,
    "times: " + all("#chart text").map(label => label.textContent).filter(text => !text.includes("H/s")),
    "requests: " + [...new Set(requests)], ""].join("\n");
}, milliseconds);
</script>)html";

struct Visit {
    int width = 320;
    std::chrono::milliseconds length = 3s;
    // Then a gateway answers in the miner's place.
    int answers = 1000;
};

class Dashboard : public testing::Test {
protected:
    void SetUp() override {
        if (!test::installed("chromium")) GTEST_SKIP() << "chromium is not installed";
    }

    std::string view(Snapshot snapshot, Visit visit = {}) {
        const auto site = [&](std::string_view path) -> Page {
            if (path == "/status" && visit.answers-- <= 0)
                return {502, "application/json", R"({"error": "bad gateway"})"};
            snapshot.rig.uptime += 2s;
            Page page = page_at(path, [&] { return snapshot; });
            if (path != "/") return page;
            page.body = fmt::format("<script>const width = {}, milliseconds = {}, hex = '{}';</script>{}",
                                    visit.width, visit.length.count(),
                                    to_hex(Bytes(page.body.begin(), page.body.end())), probe);
            return page;
        };
        const HttpServer server{
            listen_on({}, "a test"), site, logged_.log(), {.lifetime = 5min, .core_share = 1}};
        return test::run_command(
                   fmt::format("chromium --headless --disable-gpu --disable-quic --no-first-run "
                               "--disable-background-networking --disable-component-update --disable-sync "
                               "--no-proxy-server --window-size=500,900 --hide-scrollbars "
                               "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' "
                               "--user-data-dir=\"$SCRATCH/profile\" {} --virtual-time-budget={} "
                               "--dump-dom http://{}/ 2>/dev/null | sed -n '/<body/,$p' | sed 's/.*<body>//'",
                               geteuid() == 0 ? "--no-sandbox" : "", visit.length.count() + 500,
                               server.endpoint().text()))
            .output;
    }

    static void expect_all(const std::string& page, std::initializer_list<const char*> parts) {
        for (const char* part : parts) EXPECT_THAT(page, HasSubstr(part));
    }

    RigStatus rig = test::sample_rig();

private:
    test::LogRecorder logged_;
};

TEST_F(Dashboard, ShowsTheRigOnAPhoneAndFetchesOnlyItsStatus) {
    expect_all(view(test::snapshot_of(rig)),
               {"Hash rate 3000.00 MH/s", "Credited by the pool 2900.00 MH/s", "3 rejected (13.0%)",
                "Temperature 61 °C", "Temperature unknown", "Efficiency 8000.00 kH/J",
                "Power 250 W read from 1 of 2 cards", "to a share: 20 s · to a block: 1 d 3 h",
                "Throttled by power limit", "4933 Accepted 5 Rejected 1",
                "Accepted 15 Rejected 2 Last accepted 9 s ago", "Job not found 1 Low difficulty 1",
                "selected: stratum+tcp://spare.example:4933 · wallet.rig1", "too wide: 0\n",
                "points: 60,60\n", "requests: /status\n"});
}

TEST_F(Dashboard, OutsideTextStaysTextAndDoesNotWidenThePage) {
    expect_all(view(test::snapshot_of(test::rig_full_of(test::awkward_text + std::string(200, 'W')))),
               {"&lt;img src=x", "MH/s · lodeminer\n", "images: 0\n", "too wide: 0\n"});
}

TEST_F(Dashboard, ShowsNothingAsLiveOnceTheMinerStopsAnswering) {
    const std::string page = view(test::snapshot_of(rig), {.length = 31s, .answers = 1});
    expect_all(page, {"offline · lodeminer", "Last accepted 39 s ago", "Hash rate unknown", "green: 0\n"});
    EXPECT_THAT(page, ContainsRegex("last screen: [^\n]*does not answer · last seen 30 s ago"));
    EXPECT_THAT(page.substr(0, page.find("first screen")), Not(HasSubstr("mining")));
    EXPECT_THAT(page, Not(ContainsRegex("NaN|null|undefined|times: [^\n]*now")));
}

TEST_F(Dashboard, TakesAGatewaysErrorForNoAnswer) {
    const std::string page = view(test::snapshot_of(rig), {.answers = 0});
    EXPECT_THAT(page, HasSubstr("the miner does not answer"));
    EXPECT_THAT(page, Not(ContainsRegex("NaN|null|undefined")));
}

TEST_F(Dashboard, ShowsAFailoverFirstAndWhyEachCardIsOut) {
    rig.pools[0].trouble = "every share is rejected";
    rig.workers.resize(4, rig.workers[1]);
    for (int i = 0; i < 4; ++i) rig.workers[i].gpu->index = i;
    rig.workers[1].faults = 2;
    rig.workers[1].last_fault = "hung";
    rig.workers[1].since_last_fault = 30s;
    rig.workers[2].state = WorkerState::paused;
    rig.workers[2].trouble = "too hot";
    const std::string page = view(test::snapshot_of(rig));
    EXPECT_THAT(page,
                ContainsRegex("first screen: [^\n]*Pool: spare.In place of main: every share is rejected"));
    expect_all(page, {"Faults 2 Last fault 30 s ago: hung", "Faults 0 too hot", "fault marks: 1\n"});
}

TEST_F(Dashboard, KeepsLargeCountsWholeAndLabelsTheTimesOnAnyPhone) {
    rig.pools[1].shares.accepted = rig.workers[0].accepted = 8'888'888;
    Snapshot snapshot = test::snapshot_of(rig);
    for (auto time = 61s; time < 30min; ++time) snapshot.history.add(rig, time, 0);
    for (const int width : {320, 390})
        expect_all(view(snapshot, {.width = width}),
                   {"8,888,888", "broken numbers: 0\n", "too wide: 0\n", "times: now,−10 min,−20 min"});
}

}  // namespace
}  // namespace lodeminer::monitor
