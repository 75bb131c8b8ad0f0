#include "app/miner/child.hpp"

#include <ranges>

#include "app/miner/demo.hpp"
#include "app/miner/miner.hpp"
#include "app/miner/orders.hpp"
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

std::vector<mining::DeviceSlot> devices_again(const Checkpoint& checkpoint, const DeviceSettings& settings,
                                              const GpuDriver& driver, const Log& log) {
    if (!checkpoint.workers.front().gpu) return cpu_slots(settings);
    std::vector<GpuInfo> known(checkpoint.workers.size());
    std::ranges::transform(checkpoint.workers, known.begin(),
                           [](const Checkpoint::Worker& worker) { return *worker.gpu; });
    std::vector<mining::DeviceSlot> slots =
        gpu_slots_again(known, cards_present(driver, log), settings, driver);
    // The checkpoint has no skipped cards, so its places are not those of -i.
    for (auto [slot, worker] : std::views::zip(slots, checkpoint.workers))
        slot.batch_size = worker.batch_size;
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

class Child {
public:
    Child(const SupervisorLink& supervisor, const GpuDriver& driver)
        : supervisor_(supervisor),
          driver_(driver),
          orders_(Orders::from_text(supervisor.briefing().orders)),
          settings_(load_settings(orders_.sources).settings) {}

    ExitCode run() const {
        if (const std::string& crash = supervisor_.briefing().crash; !crash.empty()) {
            log_error(crash);
            return ExitCode::success;
        }
        if (orders_.only_check_devices) return check_devices();
        try {
            mine(open_miners_log());
        } catch (const std::exception& error) {
            log_error(error.what());
            // A CUDA error may pass, and so may anything that stops a miner which has run before.
            const ExitCode code = exit_code_for(error);
            return code == ExitCode::gpu_failure || has_run_before() ? ExitCode::internal_failure : code;
        }
    }

private:
    bool has_run_before() const { return !supervisor_.briefing().checkpoint.empty(); }

    // CUDA's errors may pass, so they are left to the miner.
    ExitCode check_devices() const {
        try {
            choose_devices(settings_.devices, driver_);
            return ExitCode::success;
        } catch (const Failure& failure) {
            tell_user(failure.what());
            return failure.code();
        } catch (const DeviceError&) {
            return ExitCode::success;
        }
    }

    // A rig's disk may have filled up or turned read-only since the start.
    QueuedLog open_miners_log() const {
        try {
            return QueuedLog{settings_.log};
        } catch (const std::invalid_argument& error) {
            if (!has_run_before()) throw;
            LogSettings without_file = settings_.log;
            without_file.file.clear();
            QueuedLog queued{without_file};
            queued.log().error("{}; mining without it", error.what());
            return queued;
        }
    }

    [[noreturn]] void mine(const QueuedLog& queued) const {
        const Log& log = queued.log();
        MinerSetup setup{.settings = settings_,
                         .checkpoint = Checkpoint::from_text(supervisor_.briefing().checkpoint),
                         .start = orders_.start,
                         .load_again = [this] { return load_again(std::nullopt); }};
        if (setup.checkpoint.reloaded_config)
            repeat_reload(*setup.checkpoint.reloaded_config, setup.settings, log);
        if (has_run_before()) make_ports_optional(setup.settings.monitor);
        const std::string& file = settings_.files.config.name;
        log.notice("lodeminer {}{}", version(), file.empty() ? "" : ", configured by " + file);
        setup.slots = setup.checkpoint.workers.empty()
                          ? first_devices(settings_, driver_, log)
                          : devices_again(setup.checkpoint, settings_.devices, driver_, log);
        setup.checkpoint.workers.resize(setup.slots.size());
        setup.settings.devices.cpu = !setup.slots.front().gpu;

        std::optional<Demo> demo;
        if (settings_.mode == Mode::demo) demo.emplace(setup.settings, log);
        auto [code, status, hash_rate] = run_miner(std::move(setup), supervisor_, log);
        if (demo && code == ExitCode::success) code = demo->conclude(status, hash_rate);
        queued.drain();
        if (!code) SupervisorLink::restart();
        exit_now(*code);
    }

    Settings load_again(std::optional<std::string> config_text) const {
        Sources sources = orders_.sources;
        sources.files.reset();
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
        if (orders_.only_check_devices) return tell_user(message);
        try {
            if (settings_.log.syslog) tell_user(message);
            open_log(settings_.log, Console::error).error("{}", message);
        } catch (const std::invalid_argument&) {
            tell_user(message);
        }
    }

    const SupervisorLink& supervisor_;
    const GpuDriver& driver_;
    const Orders orders_;
    const Settings settings_;
};

}  // namespace

void run_child(const SupervisorLink& supervisor, const GpuDriver& driver) {
    exit_now(Child{supervisor, driver}.run());
}

}  // namespace lodeminer::app
