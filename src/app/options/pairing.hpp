#pragma once

#include "app/options/option.hpp"

namespace lodeminer::app {

// On a command line with several -o, people put a pool's -a, -f and login either before it or after it. This
// rewrites the line so that each follows its own -o. Throws std::invalid_argument, showing both readings, if
// the logins could be meant either way.
void pair_with_pools(std::vector<Assignment>& line, const OptionTable& table);

}  // namespace lodeminer::app
