#pragma once

#include <string_view>

namespace lodeminer::emulator {

enum class Fault { none, error, hang, wrong, blind };

// The number in the environment variable LODEMINER_PRETEND_<name>.
int setting(std::string_view name, int otherwise);

// Counts this call, and says what LODEMINER_PRETEND_FAULT wants of it. See README.md.
Fault fault_for(std::string_view call, int gpu);

}  // namespace lodeminer::emulator
