#pragma once

#include "app/devices.hpp"
#include "support/descriptor.hpp"

namespace lodeminer::app {

// Holds the power limits and clocks that the user asked for, for as long as it lives.
//
// A process of its own sets them, waits for its socket to close and puts the old values back. So that happens
// however the program ends, even by SIGKILL. What it did and what it could not do go to standard error.
class CardSettingsGuard {
public:
    // Does nothing unless a value is given. The program must have no other thread, and not have called CUDA.
    CardSettingsGuard(const Settings& settings, const GpuDriver& driver);
    ~CardSettingsGuard();

private:
    Descriptor socket_{-1};
};

}  // namespace lodeminer::app
