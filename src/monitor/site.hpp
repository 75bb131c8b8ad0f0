#pragma once

#include "monitor/http_server.hpp"
#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

// The page at `path`: the dashboard, /status, /metrics or /health.
Page page_at(std::string_view path, const SnapshotSource& snapshot);

}  // namespace lodeminer::monitor
