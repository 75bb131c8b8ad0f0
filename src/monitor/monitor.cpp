#include "monitor/monitor.hpp"

#include <ctime>
#include <mutex>
#include <system_error>

#include "monitor/card_table.hpp"
#include "monitor/health.hpp"
#include "monitor/heat_guard.hpp"
#include "monitor/site.hpp"
#include "monitor/text_conversation.hpp"
#include "support/event_thread.hpp"

namespace lodeminer::monitor {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<GpuInfo> gpus_of(const RigStatus& rig) {
    std::vector<GpuInfo> gpus;
    for (const WorkerStatus& worker : rig.workers) {
        if (worker.gpu) gpus.push_back(*worker.gpu);
    }
    return gpus;
}

// Nothing, after a warning that ends in `consequence`, if the port is a default and is taken.
std::optional<Listener> try_to_listen(const Endpoint& endpoint, std::string_view purpose,
                                      std::string_view consequence, const Log& log) {
    try {
        return listen_on(endpoint, purpose);
    } catch (const std::system_error& error) {
        if (endpoint.port_named || error.code() != std::errc::address_in_use) throw;
        log.warning("{}; {}", error.what(), consequence);
        return std::nullopt;
    }
}

}  // namespace

struct Monitor::Parts {
    Parts(Settings given_settings, Log given_log, Rig given_rig, const Past& past)
        : settings(std::move(given_settings)),
          log(std::move(given_log)),
          rig(std::move(given_rig)),
          program_start(past.start),
          sensors(gpus_of(rig.status()), log, settings.sensors),
          history(past.curve),
          health_log(log, past.earning_had_stopped,
                     [this](const Health& health) { rig.on_earning(health.earning, health.summary); }) {
        if (settings.max_celsius) {
            heat_guard.emplace(*settings.max_celsius, settings.resume_celsius, log, rig.set_too_hot);
        }
        if (settings.api) start_api(*settings.api);
        if (settings.http) start_http(*settings.http);
        sampler.emplace(timers, sample_regularly());
    }

    void start_api(const Endpoint& endpoint) {
        auto listener = try_to_listen(endpoint, "the API", "mining without it (-b names another port)", log);
        if (!listener) return;
        api.emplace(std::move(*listener), text_api(settings.access, {source, rig, log}), log);
        log.info("API listening on {}", api->endpoint().text());
    }

    void start_http(const Endpoint& endpoint) {
        auto listener = try_to_listen(endpoint, "HTTP", "taking a free port", log);
        if (!listener) listener = listen_on({.address = endpoint.address}, "HTTP");
        http.emplace(
            std::move(*listener), [this](std::string_view path) { return page_at(path, source); }, log);
        log.notice("Dashboard at http://{}/", http->endpoint().text());
    }

    Snapshot snapshot() {
        Snapshot now{.rig = rig.status(), .unix_time = std::time(nullptr)};
        now.cards = group_by_card(now.rig, [this](const GpuInfo& gpu) { return sensors.latest(gpu); });
        const std::scoped_lock lock{history_mutex};
        now.history = history;
        return now;
    }

    asio::awaitable<void> sample_regularly() {
        while (true) {
            try {
                sample();
            } catch (const std::exception& error) {
                log.warning("Monitoring: {}", error.what());
            }
            co_await async_sleep(std::min(settings.sensors.interval, std::chrono::milliseconds{1000}));
        }
    }

    void sample() {
        // Asked first, so that the readings below are not from before it.
        const bool sensors_due = sensors.ready() || Clock::now() - started > settings.sensors.max_age;
        const Snapshot now = snapshot();
        {
            const std::scoped_lock lock{history_mutex};
            history.add(now.rig, Clock::now() - program_start, now.unix_time);
        }
        if (!now.rig.pools.empty()) health_log.note(now);
        if (heat_guard && sensors_due) heat_guard->check(now);
        if (settings.table_interval.count() > 0 && Clock::now() - last_table >= settings.table_interval) {
            last_table = Clock::now();
            for (const std::string& line : card_table(now)) log.write(LogLevel::info, line);
        }
    }

    const Settings settings;
    const Log log;
    const Rig rig;
    const SnapshotSource source = [this] { return snapshot(); };
    const Clock::time_point program_start;
    const Clock::time_point started = Clock::now();
    Clock::time_point last_table = started;
    Sensors sensors;
    std::mutex history_mutex;
    History history;
    HealthLog health_log;
    std::optional<HeatGuard> heat_guard;
    asio::io_context timers;
    // Last, so that their threads stop first.
    std::optional<TcpServer> api;
    std::optional<HttpServer> http;
    std::optional<EventThread> sampler;
};

Monitor::Monitor(const Settings& settings, const Log& log, Rig rig, const Past& past)
    : parts_(std::make_unique<Parts>(settings, log, std::move(rig), past)) {}

Monitor::~Monitor() = default;

History::Curve Monitor::curve() const {
    const std::scoped_lock lock{parts_->history_mutex};
    return parts_->history.curve();
}

std::optional<Endpoint> Monitor::api_endpoint() const {
    return parts_->api ? std::optional{parts_->api->endpoint()} : std::nullopt;
}

std::optional<Endpoint> Monitor::http_endpoint() const {
    return parts_->http ? std::optional{parts_->http->endpoint()} : std::nullopt;
}

}  // namespace lodeminer::monitor
