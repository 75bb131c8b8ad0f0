#pragma once

#include "monitor/snapshot.hpp"
#include "support/json.hpp"

namespace lodeminer::monitor {

// What /status serves and the dashboard reads, as docs/monitoring.md describes it. Unknown values are null.
Json status_json(const Snapshot& snapshot);

}  // namespace lodeminer::monitor
