#include "support/rate.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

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

std::string format_duration(double seconds) {
    constexpr double year = 365.25 * 86400;
    const auto both = [&](double large, std::string_view large_unit, double small,
                          std::string_view small_unit) {
        return fmt::format("{} {} {} {}", std::floor(seconds / large), large_unit,
                           std::floor(std::fmod(seconds, large) / small), small_unit);
    };
    if (seconds >= 2 * year) return fmt::format("{:.4g} years", std::round(seconds / year));
    if (seconds >= 86400) return both(86400, "d", 3600, "h");
    if (seconds >= 3600) return both(3600, "h", 60, "min");
    return seconds >= 60 ? both(60, "min", 1, "s") : fmt::format("{:.2g} s", seconds);
}

}  // namespace lodeminer
