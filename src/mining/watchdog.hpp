#pragma once

#include <thread>

#include "mining/device_slot.hpp"
#include "mining/rate_meter.hpp"

namespace lodeminer::mining {

// Tells when another thread has stopped showing signs of life. A call that is stuck in the driver cannot be
// interrupted, so all that is left to do then is to end the process.
class Watchdog {
public:
    // Opening a card may include compiling the kernels for it.
    static constexpr Seconds start_patience{300};

    struct Sign {
        u64 beats = 0;                    // rises with each sign of life
        std::optional<Seconds> patience;  // none while silence is no fault
    };
    using HangHandler = std::function<void(const std::string& cause)>;

    // Calls `look` regularly and `on_hang` at most once, on a thread of its own. A `batch_timeout` of zero
    // turns it off.
    Watchdog(Seconds batch_timeout, std::function<Sign()> look, HangHandler on_hang);

private:
    std::jthread thread_;
};

// How long one batch may take on this device.
Seconds batch_patience(const DeviceSlot& slot, Seconds batch_timeout);

// For work outside a Crew: the slot, with a watchdog over every call to a GPU that it opens.
DeviceSlot watched(DeviceSlot slot, Seconds batch_timeout, const Watchdog::HangHandler& on_hang);

}  // namespace lodeminer::mining
