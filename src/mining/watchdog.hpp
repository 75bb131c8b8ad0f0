#pragma once

#include "mining/device_slot.hpp"
#include "mining/rate_meter.hpp"

namespace lodeminer::mining {

// A call that is stuck in the driver cannot be interrupted, so all that this can do is end the process.
using HangHandler = std::function<void(const std::string& cause)>;

// The slot, with a watchdog over every call to a GPU that it opens. Opening the card and loading kernels may
// take five minutes, since the driver may have to compile, and any other call `timeout`. `on_hang` is called
// at most once, on the watchdog's thread. A timeout of zero turns it off.
DeviceSlot watched(DeviceSlot slot, Seconds timeout, const HangHandler& on_hang);

}  // namespace lodeminer::mining
