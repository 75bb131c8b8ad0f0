#pragma once

#include <string>
#include <string_view>

namespace lodeminer {

// "2226.27 kH/s": two decimals, and the next prefix from 10,000 on, as ccminer's log has it.
std::string format_rate(double rate, std::string_view unit = "H/s");

}  // namespace lodeminer
