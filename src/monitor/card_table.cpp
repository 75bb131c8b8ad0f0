#include "monitor/card_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "monitor/health.hpp"
#include "support/rate.hpp"

namespace lodeminer::monitor {
namespace {

std::string measure(std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f} {}", *value, unit) : "unknown";
}

std::string efficiency(std::optional<double> value) { return value ? format_rate(*value, "H/J") : "unknown"; }

// What does not fit a column.
void add_notes(std::vector<std::string>& lines, const Card& card) {
    const WorkerStatus& work = card.work;
    const auto note = [&](const std::string& text) {
        lines.push_back(fmt::format("{:>3}  {}", card.id(), text));
    };
    if (!work.trouble.empty()) note(fmt::format("{}: {}", name_of(work.state), work.trouble));
    if (const auto& reasons = card.reading.throttled_by; reasons && !reasons->empty())
        note(fmt::format("throttled by {}", fmt::join(*reasons, ", ")));
    if (work.faults > 0) {
        note(fmt::format("last fault {} ago: {}",
                         format_duration(static_cast<double>(work.since_last_fault.count())),
                         work.last_fault));
    }
}

}  // namespace

std::vector<std::string> card_table(const Snapshot& snapshot) {
    std::size_t name_width = std::string_view{"Total"}.size();
    for (const Card& card : snapshot.cards) name_width = std::max(name_width, card.name().size());

    std::vector<std::string> lines;
    const auto add_row = [&](std::string_view id, std::string_view name, const auto&... cells) {
        lines.push_back(
            fmt::format("{:>3}  {:<{}}", id, name, name_width) +
            fmt::format("  {:>12}  {:>7}  {:>12}  {:>7}  {:>7}  {:>9}  {:>9}  {:>7}  {:>13}  {:>6}  {}",
                        cells...));
    };
    add_row("GPU", "Card", "Rate", "Power", "Efficiency", "Temp", "Fan", "Core", "Memory", "Errors",
            "Acc/Rej/Wrong", "Faults", "State");
    for (const Card& card : snapshot.cards) {
        const CardReading& reading = card.reading;
        add_row(card.id(), card.name(), format_rate(card.work.hash_rate), measure(reading.watts, "W"),
                efficiency(card.efficiency()), measure(reading.celsius, "C"),
                measure(reading.fan_percent, "%"), measure(reading.core_mhz, "MHz"),
                measure(reading.memory_mhz, "MHz"), fmt::format("{:.2f} %", 100 * card.work.error_rate()),
                fmt::format("{}/{}/{}", card.work.accepted, card.work.rejected, card.work.wrong_results),
                card.work.faults, name_of(card.work.state));
    }
    const double rate = total_rate(snapshot.rig);
    add_row("", "Total", format_rate(rate), measure(snapshot.watts(), "W"),
            efficiency(hashes_per_joule(rate, snapshot.watts())), "", "", "", "", "", "", "",
            "pool credits " + format_rate(snapshot.credited_rate()));
    for (const Card& card : snapshot.cards) add_notes(lines, card);
    if (const std::optional<double> share = snapshot.seconds_per_share()) {
        lines.push_back(
            fmt::format("Expected time to a share: {}; to a block: {}", format_duration(*share),
                        snapshot.seconds_per_block().transform(format_duration).value_or("unknown")));
    }
    if (const Health health = health_of(snapshot); !health.earning)
        lines.push_back("Not earning: " + health.summary);
    return lines;
}

}  // namespace lodeminer::monitor
