#pragma once

#include "app/miner/miner.hpp"
#include "pool/client.hpp"

namespace lodeminer::app {

// Joins what this process has done to what the earlier ones did. `workers` are in the order of the slots.
RigStatus rig_status(const MinerSetup& setup, pool::ClientStatus client, std::vector<WorkerStatus> workers,
                     std::chrono::milliseconds uptime);

}  // namespace lodeminer::app
