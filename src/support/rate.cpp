#include "support/rate.hpp"

#include <fmt/format.h>

#include <array>

namespace lodeminer {

std::string format_rate(double rate, std::string_view unit) {
    constexpr std::array prefixes{"", "k", "M", "G", "T"};
    std::size_t prefix = 0;
    for (; rate >= 10'000 && prefix + 1 < prefixes.size(); ++prefix) rate /= 1000;
    return fmt::format("{:.2f} {}{}", rate, prefixes[prefix], unit);
}

std::string format_difficulty(double difficulty) {
    if (difficulty >= 1 && difficulty < 1e6) return fmt::format("{:.3f}", difficulty);
    return fmt::format("{:#.4g}", difficulty);
}

}  // namespace lodeminer
