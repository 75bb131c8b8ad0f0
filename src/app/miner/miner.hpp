#pragma once

#include "app/exit_code.hpp"
#include "app/miner/checkpoint.hpp"
#include "app/miner/supervisor_link.hpp"
#include "app/options/settings.hpp"
#include "mining/device_slot.hpp"

namespace lodeminer::app {

struct MinerSetup {
    Settings settings;
    std::vector<mining::DeviceSlot> slots;
    Checkpoint checkpoint;
    std::chrono::steady_clock::time_point start;  // of the program
    // For SIGHUP. Throws std::invalid_argument.
    std::function<Settings()> load_again;
};

struct MinerResult {
    std::optional<ExitCode> code;  // none if the process is to be restarted
    RigStatus status;
    double hash_rate = 0;  // at which the cards last mined
};

// Joins up the pool client, the crew and the monitor, and mines until the program should end or a card has a
// fault. A thread that is stuck in the driver is left behind, so the process must then end by exit_now().
MinerResult run_miner(MinerSetup setup, const SupervisorLink& supervisor, const Log& log);

}  // namespace lodeminer::app
