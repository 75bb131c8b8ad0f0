#pragma once

#include "app/devices.hpp"
#include "app/exit_code.hpp"
#include "app/options/load.hpp"

namespace lodeminer::app {

// Mines on the user's pools or on the demo's, in a supervised child process.
ExitCode mine(Settings settings, const Sources& sources, const GpuDriver& driver);

}  // namespace lodeminer::app
