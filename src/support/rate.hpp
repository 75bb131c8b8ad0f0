#pragma once

#include <string>
#include <string_view>

namespace lodeminer {

// "2226.27 kH/s": two decimals, and the next prefix from 10,000 on, as ccminer's log has it.
std::string format_rate(double rate, std::string_view unit = "H/s");

// "16307.421", "0.001234" or "1.407e+14": three decimals as in ccminer's log, or else four significant
// digits.
std::string format_difficulty(double difficulty);

// The two largest units: "45 s", "3 h 12 min", "150 years".
std::string format_duration(double seconds);

}  // namespace lodeminer
