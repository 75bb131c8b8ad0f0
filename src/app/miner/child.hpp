#pragma once

#include "app/devices.hpp"
#include "app/miner/supervisor_link.hpp"

namespace lodeminer::app {

// Does what the supervisor has ordered, and ends the process.
[[noreturn]] void run_child(const SupervisorLink& supervisor, const GpuDriver& driver);

}  // namespace lodeminer::app
