#include "app/commands/benchmark_report.hpp"
#include "app/commands/commands.hpp"
#include "app/logging.hpp"
#include "app/process.hpp"
#include "monitor/sensors.hpp"
#include "support/rate.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;

std::vector<GpuInfo> cards_in(const std::vector<mining::DeviceSlot>& slots) {
    std::vector<GpuInfo> cards;
    for (const mining::DeviceSlot& slot : slots) {
        if (slot.gpu) cards.push_back(*slot.gpu);
    }
    return cards;
}

class Bench {
public:
    Bench(const Settings& settings, const GpuDriver& driver)
        : settings_(settings),
          log_(open_log(settings.log, settings.json ? Console::error : Console::output)),
          report_{choose_devices(settings.devices, driver)},
          sensors_(cards_in(report_.slots), log_, {.interval = 100ms}) {}

    ExitCode run() {
        for (const mining::DeviceSlot& slot : report_.slots) log_.info("{}: {}", slot.label, slot.model());
        const std::span<const Algorithm> chosen = chosen_algorithms(settings_);
        const std::chrono::seconds duration = settings_.time_limit.value_or(chosen.size() > 1 ? 2s : 10s);
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const std::vector<mining::Sample> samples = mining::samples_of(chosen[i]);
            for (const mining::Sample& sample : samples) {
                log_.info("Measuring {}, algorithm {} of {}", sample.name(), i + 1, chosen.size());
                measure(sample, mining::Seconds{duration} / samples.size());
            }
        }
        return conclude();
    }

private:
    void measure(const mining::Sample& sample, mining::Seconds duration) {
        std::vector<monitor::CardReading> first;
        std::vector<monitor::CardReading> last;
        mining::Clock::time_point logged;
        mining::BenchmarkRequest request{sample, duration, settings_.devices.watchdog};
        request.on_hang = [] { exit_now(ExitCode::gpu_failure); };
        request.on_progress = [&](double hash_rate) {
            last = readings();
            if (first.empty()) logged = mining::Clock::now();
            if (first.empty()) first = last;
            if (mining::Clock::now() - logged < std::max(settings_.log.rate_interval, 1s)) return;
            logged = mining::Clock::now();
            log_.info("Total: {}", format_rate(hash_rate));
        };

        BenchmarkRow row{sample, mining::run_benchmark(report_.slots, request, log_)};
        for (std::size_t i = 0; i < last.size(); ++i)
            row.watts.push_back(monitor::mean_watts(first[i], last[i]));
        if (row.result.failure) {
            log_.error("Benchmark of {} FAILED: {}", sample.name(), *row.result.failure);
        } else {
            log_.notice("Benchmark: {}, {}", format_rate(row.result.hash_rate()), sample.name());
        }
        report_.rows.push_back(std::move(row));
    }

    std::vector<monitor::CardReading> readings() const {
        std::vector<monitor::CardReading> readings;
        readings.reserve(report_.slots.size());
        for (const mining::DeviceSlot& slot : report_.slots) {
            readings.push_back(slot.gpu ? sensors_.latest(*slot.gpu) : monitor::CardReading{});
        }
        return readings;
    }

    ExitCode conclude() const {
        print(settings_.json ? report_.json().dump() + '\n' : '\n' + report_.table());
        const auto failed = [](const BenchmarkRow& row) { return row.result.failure.has_value(); };
        if (std::ranges::any_of(report_.rows, failed)) return ExitCode::gpu_failure;
        // Profit switchers read this number from ccminer.
        if (settings_.algorithm != nullptr && settings_.time_limit && !settings_.json) {
            fmt::print(stderr, "{:.0f}\n", report_.rows.front().result.hash_rate());
        }
        return ExitCode::success;
    }

    const Settings& settings_;
    const Log log_;
    BenchmarkReport report_;
    const monitor::Sensors sensors_;
};

}  // namespace

ExitCode benchmark(const Settings& settings, const GpuDriver& driver) {
    return Bench{settings, driver}.run();
}

}  // namespace lodeminer::app
