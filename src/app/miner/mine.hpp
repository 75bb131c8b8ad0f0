#pragma once

#include "app/exit_code.hpp"
#include "app/options/load.hpp"

namespace lodeminer::app {

// Mines on the user's pools or on the demo's, in a supervised child process.
ExitCode mine(const Settings& settings, const Sources& sources);

}  // namespace lodeminer::app
