#pragma once

#include <string>
#include <vector>

#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

// Lines for the log: a heading, one for each card, and the rig's total.
std::vector<std::string> card_table(const Snapshot& snapshot);

}  // namespace lodeminer::monitor
