#include "app/miner/mine.hpp"

#include <unistd.h>

#include <csignal>
#include <ranges>

#include "app/logging.hpp"
#include "app/miner/demo.hpp"
#include "app/miner/session.hpp"
#include "app/process.hpp"
#include "support/version.hpp"

namespace lodeminer::app {
namespace {

std::vector<GpuInfo> cards_present(const GpuDriver& driver, const Log& log) {
    try {
        return driver.list();
    } catch (const cuda::NoGpuError& error) {
        log.warning("No GPU: {}", error.what());
        return {};
    }
}

std::vector<mining::DeviceSlot> devices_again(const Ledger& ledger, const DeviceSettings& settings,
                                              const GpuDriver& driver, const Log& log) {
    if (!ledger.workers.front().gpu) return cpu_slots(settings);
    std::vector<GpuInfo> known(ledger.workers.size());
    std::ranges::transform(ledger.workers, known.begin(),
                           [](const Ledger::Worker& worker) { return *worker.gpu; });
    std::vector<mining::DeviceSlot> slots =
        gpu_slots_again(known, cards_present(driver, log), settings, driver);
    // The ledger has no skipped cards, so its places are not those of -i.
    for (auto [slot, worker] : std::views::zip(slots, ledger.workers)) slot.batch_size = worker.batch_size;
    return slots;
}

std::vector<mining::DeviceSlot> first_devices(const Settings& settings, const GpuDriver& driver,
                                              const Log& log) {
    try {
        return choose_devices(settings.devices, driver,
                              [&](std::string_view line) { log.warning("{}", line); });
    } catch (const NoUsableGpu& failure) {
        if (settings.mode != Mode::demo) throw;
        log.warning("No GPU: {}", failure.cause);
        log.warning("The demo uses the CPU instead, which is far slower");
        return cpu_slots(settings.devices);
    }
}

// A port that was free at the start is no reason to stop a rig later. It may even be held by the last miner,
// if that is stuck in the driver.
void make_ports_optional(monitor::Settings& monitor) {
    if (monitor.api) monitor.api->port_named = false;
    if (monitor.http) monitor.http->port_named = false;
}

// Looks in a child, because CUDA does not survive a fork. Its errors may pass, so they are left to the miner.
ExitCode check_devices(const DeviceSettings& settings, const GpuDriver& driver) {
    const auto look = [&](const Lifeline&) {
        try {
            choose_devices(settings, driver);
            return ExitCode::success;
        } catch (const Failure& failure) {
            tell_user(failure.what());
            return failure.code();
        } catch (const DeviceError&) {
            return ExitCode::success;
        }
    };
    return supervise({.child = look, .on_crash = tell_user});
}

class Miner {
public:
    Miner(Settings settings, const Sources& sources, const GpuDriver& driver)
        : settings_(std::move(settings)), sources_(sources), driver_(driver) {}

    ExitCode run() const {
        return supervise({.child = [this](const Lifeline& lifeline) { return run_child(lifeline); },
                          .on_crash = [this](const std::string& message) { log_error(message); }});
    }

private:
    ExitCode run_child(const Lifeline& lifeline) const {
        try {
            run_session(lifeline, open_miners_log(lifeline));
        } catch (const std::exception& error) {
            log_error(error.what());
            // A CUDA error may pass, and so may anything that stops a miner which has run before.
            const ExitCode code = exit_code_for(error);
            const bool may_pass = code == ExitCode::gpu_failure || !lifeline.memento().empty();
            return may_pass ? ExitCode::internal_failure : code;
        }
    }

    // A rig's disk may have filled up or turned read-only since the start.
    QueuedLog open_miners_log(const Lifeline& lifeline) const {
        try {
            return QueuedLog{settings_.log};
        } catch (const std::invalid_argument& error) {
            if (lifeline.memento().empty()) throw;
            LogSettings without_file = settings_.log;
            without_file.file.clear();
            QueuedLog queued{without_file};
            queued.log().error("{}; mining without it", error.what());
            return queued;
        }
    }

    [[noreturn]] void run_session(const Lifeline& lifeline, const QueuedLog& queued) const {
        const Log& log = queued.log();
        Session::Plan plan{.settings = settings_,
                           .ledger = Ledger::from_text(lifeline.memento()),
                           .start = start_,
                           .load_again = [this] { return load_again(std::nullopt); }};
        if (plan.ledger.reloaded_config) repeat_reload(*plan.ledger.reloaded_config, plan.settings, log);
        if (!lifeline.memento().empty()) make_ports_optional(plan.settings.monitor);
        const std::string& file = settings_.config.name;
        log.notice("lodeminer {}{}", version(), file.empty() ? "" : ", configured by " + file);
        plan.slots = plan.ledger.workers.empty()
                         ? first_devices(settings_, driver_, log)
                         : devices_again(plan.ledger, settings_.devices, driver_, log);
        plan.ledger.workers.resize(plan.slots.size());
        plan.settings.devices.cpu = !plan.slots.front().gpu;

        std::optional<Demo> demo;
        if (settings_.mode == Mode::demo) demo.emplace(plan.settings, log);
        Session session{std::move(plan), lifeline, log};
        std::optional<ExitCode> code = session.run();
        if (demo && code == ExitCode::success)
            code = demo->conclude(session.status(), session.last_hash_rate());
        queued.drain();
        if (!code) Lifeline::restart();
        exit_now(*code);
    }

    Settings load_again(std::optional<std::string> config_text) const {
        Sources sources = sources_;
        sources.config_text = std::move(config_text);
        Settings loaded = load_settings(sources).settings;
        if (settings_.mode == Mode::demo || loaded.pools.empty())
            throw std::invalid_argument("there are none to load");
        return loaded;
    }

    // This can fail if a file that the configuration names has gone since.
    void repeat_reload(const std::string& config_text, Settings& settings, const Log& log) const {
        try {
            Settings reloaded = load_again(config_text);
            settings.client = std::move(reloaded.client);
            settings.pools = std::move(reloaded.pools);
        } catch (const std::invalid_argument& error) {
            log.error("Going back to the settings from before SIGHUP: {}", error.what());
        }
    }

    // Never throws, because the log may be the very thing that has failed.
    void log_error(const std::string& message) const {
        try {
            if (settings_.log.syslog) tell_user(message);
            open_log(settings_.log, Console::error).error("{}", message);
        } catch (const std::invalid_argument&) {
            tell_user(message);
        }
    }

    const Settings settings_;
    const Sources& sources_;
    const GpuDriver& driver_;
    const mining::Clock::time_point start_ = mining::Clock::now();
};

}  // namespace

ExitCode mine(Settings settings, const Sources& sources, const GpuDriver& driver) {
    // A closed pipe, or a file at its size limit, must fail the write and not end the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    fill_closed_standard_streams();
    if (settings.process.background) {
        settings.log.syslog = settings.log.syslog || settings.log.file.empty();
        // While there is still a terminal to complain on, see that the cards are there and the log opens.
        const ExitCode cards =
            settings.mode == Mode::mine ? check_devices(settings.devices, driver) : ExitCode::success;
        if (cards != ExitCode::success) return cards;
        open_log(settings.log, Console::output).notice("Going on in the background");
        checked(daemon(1, 0), "daemon");
    }
    return Miner{std::move(settings), sources, driver}.run();
}

}  // namespace lodeminer::app
