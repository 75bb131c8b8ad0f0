#pragma once

#include <string>

#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

// In Prometheus's text format, version 0.0.4. A value that is unknown is left out.
std::string prometheus_metrics(const Snapshot& snapshot);

}  // namespace lodeminer::monitor
