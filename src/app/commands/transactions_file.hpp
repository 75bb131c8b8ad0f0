#pragma once

#include <string>

#include "lodeminer/puzzle.hpp"

namespace lodeminer::app {

// One transaction in hex on each line; blank lines are skipped. Throws std::invalid_argument, naming the file
// and the line.
Transactions read_transactions(const std::string& path);

}  // namespace lodeminer::app
