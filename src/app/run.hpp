#pragma once

#include <span>

#include "app/devices.hpp"
#include "app/exit_code.hpp"

namespace lodeminer::app {

// The whole program. `arguments` are main()'s, and the passwords in them are overwritten.
ExitCode run(std::span<char*> arguments, const GpuDriver& driver);

}  // namespace lodeminer::app
