#include "monitor/site.hpp"

#include "monitor/health.hpp"
#include "monitor/metrics.hpp"
#include "monitor/status_json.hpp"

namespace lodeminer::monitor {
namespace {

// The files in dashboard/, which the build joins into one string literal.
constexpr const char* dashboard =
#include "dashboard.inc"
    ;

}  // namespace

Page page_at(std::string_view path, const SnapshotSource& snapshot) {
    if (path == "/") return {.type = "text/html; charset=utf-8", .body = dashboard};
    if (path == "/status") return {.type = "application/json", .body = status_json(snapshot()).dump() + "\n"};
    if (path == "/metrics") {
        return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = prometheus_metrics(snapshot())};
    }
    if (path == "/health") {
        const Health health = health_of(snapshot());
        return {.status = health.earning ? 200U : 503U, .body = health.summary + "\n"};
    }
    return {.status = 404, .body = "Not found. The pages are /, /status, /metrics and /health.\n"};
}

}  // namespace lodeminer::monitor
