#include "app/commands/benchmark_report.hpp"

#include <cmath>
#include <set>

#include "monitor/reading.hpp"
#include "support/rate.hpp"
#include "support/version.hpp"

namespace lodeminer::app {
namespace {

struct Figures {
    double hash_rate = 0;
    u64 solutions = 0;
    double expected_solutions = 0;
    std::optional<double> watts;

    std::optional<double> hashes_per_joule() const { return monitor::hashes_per_joule(hash_rate, watts); }
};

Figures figures_of(const BenchmarkRow& row, std::size_t device) {
    const mining::Measurement& measured = row.result.devices[device];
    return {measured.hash_rate(), measured.solutions, measured.expected_solutions, row.watts[device]};
}

// The power is known only if every card's is, and a card with two threads draws it once.
Figures total_of(const BenchmarkRow& row, const std::vector<mining::DeviceSlot>& slots) {
    Figures total{.watts = 0};
    std::set<std::string> cards;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const Figures device = figures_of(row, i);
        total.hash_rate += device.hash_rate;
        total.solutions += device.solutions;
        total.expected_solutions += device.expected_solutions;
        if (!device.watts) total.watts.reset();
        if (total.watts && cards.insert(slots[i].label).second) *total.watts += *device.watts;
    }
    return total;
}

std::string table_line(std::string_view name, std::string_view rate, std::string_view power,
                       std::string_view efficiency, std::string_view solutions) {
    return fmt::format("{:<26}{:>15}{:>9}{:>15}{:>19}\n", name, rate, power, efficiency, solutions);
}

std::string table_line(std::string_view name, const Figures& figures) {
    const std::optional<double> efficiency = figures.hashes_per_joule();
    return table_line(name, format_rate(figures.hash_rate),
                      figures.watts ? fmt::format("{:.0f} W", *figures.watts) : "unknown",
                      efficiency ? format_rate(*efficiency, "H/J") : "unknown",
                      fmt::format("{} / {:.0f}", figures.solutions, figures.expected_solutions));
}

Json::Members with_figures(Json::Members members, const Figures& figures) {
    const auto rounded = [](std::optional<double> value) {
        return value ? Json{std::llround(*value)} : Json{};
    };
    members.insert(members.end(), {{"hashes_per_second", rounded(figures.hash_rate)},
                                   {"watts", rounded(figures.watts)},
                                   {"hashes_per_joule", rounded(figures.hashes_per_joule())},
                                   {"solutions", figures.solutions},
                                   {"expected_solutions", rounded(figures.expected_solutions)}});
    return members;
}

Json row_json(const BenchmarkRow& row, const std::vector<mining::DeviceSlot>& slots) {
    Json::Members members{{"algorithm", row.sample.algorithm->name},
                          {"variant", row.sample.variant},
                          {"passed", !row.result.failure}};
    if (row.result.failure) {
        members.emplace_back("error", *row.result.failure);
        return Json::object(members);
    }
    std::vector<Json> devices;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const mining::Measurement& measured = row.result.devices[i];
        devices.push_back(Json::object(with_figures({{"device", slots[i].label},
                                                     {"name", slots[i].model()},
                                                     {"hashes", measured.hashes},
                                                     {"seconds", measured.duration.count()}},
                                                    figures_of(row, i))));
    }
    members = with_figures(members, total_of(row, slots));
    members.emplace_back("devices", Json::array(devices));
    return Json::object(members);
}

}  // namespace

std::string BenchmarkReport::table() const {
    std::string text = table_line("Algorithm", "Rate", "Power", "Efficiency", "Found / expected");
    for (const BenchmarkRow& row : rows) {
        if (row.result.failure) {
            text += fmt::format("{:<26} FAILED: {}\n", row.sample.name(), printable(*row.result.failure));
            continue;
        }
        text += table_line(row.sample.name(), total_of(row, slots));
        for (std::size_t i = 0; slots.size() > 1 && i < slots.size(); ++i) {
            if (slots[i].gpu) text += table_line("  " + slots[i].label, figures_of(row, i));
        }
    }
    return text;
}

Json BenchmarkReport::json() const {
    std::vector<Json> results;
    results.reserve(rows.size());
    for (const BenchmarkRow& row : rows) results.push_back(row_json(row, slots));
    return Json::object({{"version", version()}, {"results", Json::array(results)}});
}

}  // namespace lodeminer::app
