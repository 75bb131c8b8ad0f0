#include "monitor/card_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "monitor/health.hpp"
#include "support/rate.hpp"

namespace lodeminer::monitor {
namespace {

std::string measure(std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f} {}", *value, unit) : "unknown";
}

std::string efficiency(std::optional<double> value) { return value ? format_rate(*value, "H/J") : "unknown"; }

}  // namespace

std::vector<std::string> card_table(const Snapshot& snapshot) {
    std::size_t name_width = std::string_view{"Total"}.size();
    for (const Card& card : snapshot.cards) name_width = std::max(name_width, card.name().size());

    std::vector<std::string> lines;
    const auto add_row = [&](std::string_view id, std::string_view name, const auto&... cells) {
        lines.push_back(
            fmt::format("{:>3}  {:<{}}", id, name, name_width) +
            fmt::format("  {:>12}  {:>7}  {:>12}  {:>7}  {:>7}  {:>9}  {:>9}  {:>7}  {}", cells...));
    };
    add_row("GPU", "Card", "Rate", "Power", "Efficiency", "Temp", "Fan", "Core", "Memory", "Errors", "State");
    for (const Card& card : snapshot.cards) {
        const CardReading& reading = card.reading;
        add_row(card.id(), card.name(), format_rate(card.work.hash_rate), measure(reading.watts, "W"),
                efficiency(card.efficiency()), measure(reading.celsius, "C"),
                measure(reading.fan_percent, "%"), measure(reading.core_mhz, "MHz"),
                measure(reading.memory_mhz, "MHz"), fmt::format("{:.2f} %", 100 * card.work.error_rate()),
                name_of(card.work.state));
    }
    const double rate = total_rate(snapshot.rig);
    add_row("", "Total", format_rate(rate), measure(snapshot.watts(), "W"),
            efficiency(hashes_per_joule(rate, snapshot.watts())), "", "", "", "", "",
            "pool credits " + format_rate(snapshot.credited_rate()));
    if (const Health health = health_of(snapshot); !health.earning)
        lines.push_back("Not earning: " + health.summary);
    return lines;
}

}  // namespace lodeminer::monitor
