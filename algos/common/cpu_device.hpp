#pragma once

#include <memory>

#include "lodeminer/device.hpp"

namespace lodeminer {

// A device that hashes with sph on the calling thread.
std::unique_ptr<Device> open_cpu();

}  // namespace lodeminer
