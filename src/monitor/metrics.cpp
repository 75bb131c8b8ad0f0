#include "monitor/metrics.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "monitor/health.hpp"
#include "support/json.hpp"
#include "support/version.hpp"

namespace lodeminer::monitor {
namespace {

std::string label(std::string_view name, std::string_view value) {
    std::string escaped;
    // By way of Json, because Prometheus too wants valid UTF-8.
    for (const char character : Json{value}.string()) {
        if (character == '\\' || character == '"' || character == '\n') escaped += '\\';
        escaped += character == '\n' ? 'n' : character;
    }
    return fmt::format("{}=\"{}\"", name, escaped);
}

// Collects samples in any order; the format wants each metric's together, and no two with the same labels.
class Exposition {
public:
    // A name that ends in _total is a counter's.
    void add(std::string_view name, const std::string& labels, std::optional<double> value,
             std::string_view help) {
        if (!value || !std::isfinite(*value)) return;
        Metric& metric = metrics_[name];
        metric.help = help;
        metric.samples[labels] += *value;
    }

    std::string text() const {
        std::string text;
        for (const auto& [name, metric] : metrics_) {
            text += fmt::format("# HELP lodeminer_{0} {1}\n# TYPE lodeminer_{0} {2}\n", name, metric.help,
                                name.ends_with("_total") ? "counter" : "gauge");
            for (const auto& [labels, value] : metric.samples) {
                text +=
                    fmt::format("lodeminer_{}{} {}\n", name, labels.empty() ? "" : "{" + labels + "}", value);
            }
        }
        return text;
    }

private:
    struct Metric {
        std::string_view help;
        std::map<std::string, double> samples;
    };

    std::map<std::string_view, Metric> metrics_;
};

std::optional<double> scaled(std::optional<double> value, double factor) {
    return value ? std::optional{*value * factor} : std::nullopt;
}

void add_card(Exposition& out, const Card& card) {
    const WorkerStatus& work = card.work;
    const GpuInfo info = work.gpu.value_or(GpuInfo{});
    const std::string gpu = label("gpu", card.id());
    out.add("card_info",
            fmt::format("{},{},{},{}", gpu, label("name", card.name()), label("uuid", info.uuid),
                        label("pci_address", info.pci_address)),
            1, "The card's identity.");
    out.add("card_mining", gpu, work.state == WorkerState::mining, "1 while the card is hashing.");
    out.add("card_paused", gpu, work.state == WorkerState::paused, "1 while the card is paused.");
    out.add("card_failed", gpu, work.state == WorkerState::failed, "1 while the card is out after a fault.");
    out.add("card_hashes_per_second", gpu, work.hash_rate, "The card's hash rate.");
    out.add("card_hashes_total", gpu, work.hashes, "Hashes computed.");
    out.add("card_solutions_total", gpu, work.solutions, "Solutions that passed the CPU check.");
    out.add("card_wrong_results_total", gpu, work.wrong_results, "Results that failed the CPU check.");
    out.add("card_right_results_total", gpu, work.right_results, "Results that passed it, solutions or not.");
    out.add("card_error_ratio", gpu, work.error_rate(), "The part of all results that failed it.");
    for (const auto& [result, count] : {std::pair{"accepted", work.accepted}, {"rejected", work.rejected}})
        out.add("card_shares_total", gpu + "," + label("result", result), count,
                "The card's shares by verdict.");
    out.add("card_faults_total", gpu, work.faults, "Faults that made the miner restart.");
    if (work.faults > 0)
        out.add("card_last_fault_info", gpu + "," + label("cause", work.last_fault), 1,
                "The latest fault's cause.");

    const CardReading& reading = card.reading;
    for (const std::string_view reason : reading.throttled_by.value_or(std::vector<std::string_view>{}))
        out.add("card_throttled", gpu + "," + label("reason", reason), 1,
                "What holds the card's clocks down.");
    out.add("card_temperature_celsius", gpu, reading.celsius, "Temperature of the die.");
    out.add("card_fan_ratio", gpu, scaled(reading.fan_percent, 0.01), "Fan speed, where 1 is full.");
    out.add("card_power_watts", gpu, reading.watts, "Power drawn.");
    out.add("card_power_limit_watts", gpu, reading.limit_watts, "The power limit in force.");
    out.add("card_energy_joules_total", gpu, reading.joules, "Energy used since the driver was loaded.");
    out.add("card_core_clock_hertz", gpu, scaled(reading.core_mhz, 1e6), "Core clock.");
    out.add("card_memory_clock_hertz", gpu, scaled(reading.memory_mhz, 1e6), "Memory clock.");
    out.add("card_hashes_per_joule", gpu, card.efficiency(), "Hash rate divided by power.");
}

void add_shares(Exposition& out, std::string_view name, const std::string& first_labels,
                const ShareCounts& shares) {
    for (const auto& [result, count] : {std::pair{"accepted", shares.accepted},
                                        {"rejected", shares.rejected},
                                        {"unanswered", shares.unanswered},
                                        {"stale", shares.stale}}) {
        out.add(name, first_labels + label("result", result), count, "Shares by result.");
    }
}

void add_pool(Exposition& out, const PoolStatus& status, std::size_t index) {
    const ShareCounts& shares = status.shares;
    const std::string pool = label("pool", std::to_string(index)) + "," + label("name", status.name);
    out.add("pool_mining", pool, status.state == PoolState::mining, "1 while the pool supplies the work.");
    out.add("pool_difficulty", pool, status.difficulty, "The share difficulty.");
    out.add("pool_network_difficulty", pool, status.network_difficulty, "The network difficulty.");
    out.add("pool_disconnects_total", pool, status.disconnects, "Connections lost.");
    out.add("pool_round_trip_seconds", pool, std::chrono::duration<double>{status.last_round_trip}.count(),
            "How long the last share's verdict took.");
    out.add("pool_credited_hashes_total", pool, shares.credited_hashes,
            "Work that accepted shares stand for.");
    out.add("pool_blocks_total", pool, shares.blocks, "Blocks found.");
    add_shares(out, "pool_shares_total", pool + ",", shares);
    for (const auto& [reason, count] : shares.reject_reasons) {
        out.add("pool_rejects_total", pool + "," + label("reason", reason), count,
                "Rejected shares by reason.");
    }
}

}  // namespace

std::string prometheus_metrics(const Snapshot& snapshot) {
    const RigStatus& rig = snapshot.rig;
    Exposition out;
    out.add("info", label("version", version()) + "," + label("algorithm", rig.algorithm), 1,
            "The version and the current algorithm.");
    const Health health = health_of(snapshot);
    out.add("earning", "", health.earning, "1 while some card is hashing work that a pool credits.");
    out.add("health_info", label("summary", health.summary), 1, "What the health check says.");
    out.add("uptime_seconds", "", rig.uptime.count(), "Time since the miner was started.");
    out.add("restarts_total", "", rig.restarts, "Restarts after a fault.");
    out.add("hashes_per_second", "", total_rate(rig), "The rig's hash rate.");
    out.add("credited_hashes_per_second", "", snapshot.credited_rate(),
            "The rate that recent shares stand for.");
    out.add("expected_share_seconds", "", snapshot.seconds_per_share(), "The mean time to a share.");
    out.add("expected_block_seconds", "", snapshot.seconds_per_block(), "The mean time to a block.");
    add_shares(out, "shares_total", "", rig.total_shares());
    for (const Card& card : snapshot.cards) add_card(out, card);
    for (std::size_t i = 0; i < rig.pools.size(); ++i) add_pool(out, rig.pools[i], i);
    return out.text();
}

}  // namespace lodeminer::monitor
