#pragma once

#include <vector>

#include "algos/common/algorithm.hpp"
#include "mining/device_slot.hpp"

namespace lodeminer::mining {

// Shares one range among the devices and reports every solution in ascending order, one call at a time, with
// bounded memory. Throws DeviceError, naming the device, if one fails or gives any wrong result: the
// solutions reported until then are the first ones, with none missing between them.
void scan_range(const std::vector<DeviceSlot>& slots, const Algorithm& algorithm, const Puzzle& puzzle,
                NonceRange nonces, const std::function<void(const Solution&)>& on_solution);

}  // namespace lodeminer::mining
