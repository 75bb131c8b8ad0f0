#include "app/miner/session.hpp"

#include <cmath>
#include <csignal>

#include "support/rate.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;

std::vector<pool::PoolSettings> with_earlier_shares(std::vector<pool::PoolSettings> pools,
                                                    const Ledger& ledger) {
    for (std::size_t i = 0; i < pools.size(); ++i) pools[i].earlier_shares = ledger.shares_of(i);
    return pools;
}

mining::CrewSettings crew_settings(const Settings& settings) {
    mining::CrewSettings crew{.rate_window = settings.log.rate_window,
                              .batch_timeout = settings.devices.watchdog};
    for (const pool::PoolSettings& pool : settings.pools) {
        if (!pool.disabled) crew.algorithms.push_back(find_algorithm(pool.algorithm));
    }
    return crew;
}

std::size_t next_pool(const pool::ClientStatus& client) {
    std::size_t next = client.current;
    do {
        next = (next + 1) % client.pools.size();
    } while (client.pools[next].state == PoolState::disabled && next != client.current);
    return next;
}

ExitCode code_for(pool::Outcome outcome) {
    if (outcome == pool::Outcome::unreachable) return ExitCode::pools_unreachable;
    return outcome == pool::Outcome::refused ? ExitCode::usage : ExitCode::success;
}

}  // namespace

Session::Session(Plan plan, const Lifeline& lifeline, Log log)
    : plan_(std::move(plan)),
      lifeline_(lifeline),
      log_(std::move(log)),
      ledger_(plan_.ledger),
      board_(plan_.slots.size(), [this] { client_.want_work(); }),
      client_(plan_.settings.client, with_earlier_shares(plan_.settings.pools, ledger_), board_, log_,
              [this] { return crew_.hash_rate(); }),
      crew_(plan_.slots, crew_settings(plan_.settings), board_, client_, log_,
            [this](const mining::Fault& fault) { blame(fault); }),
      started_(crew_.size()) {
    repeat_orders();
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        if (ledger_.workers[i].conduct.left_out()) crew_[i].mark_failed();
    }
    try {
        monitor_.emplace(plan_.settings.monitor, log_, controls());
    } catch (const std::runtime_error& error) {
        throw Failure(ExitCode::usage, error.what());
    }
}

std::optional<ExitCode> Session::run() {
    announce();
    reloader_ = std::jthread{[this] { reload_on_request(); }};
    housekeeper_ = std::jthread{[this] { keep_house(); }};
    end_with(code_for(client_.run(stop_.get_token())));
    report_to_supervisor();
    const std::scoped_lock lock{mutex_};
    return ending_->code;
}

RigStatus Session::status() const {
    pool::ClientStatus client = client_.status();
    RigStatus rig{.algorithm = client.pools[client.current].algorithm,
                  .pools = std::move(client.pools),
                  .current_pool = client.current,
                  .uptime = std::chrono::floor<std::chrono::seconds>(uptime()),
                  .restarts = lifeline_.restarts()};
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        const Ledger::Worker& earlier = plan_.ledger.workers[i];
        WorkerStatus& worker = rig.workers.emplace_back(crew_[i].status());
        worker.hashes += earlier.hashes;
        worker.solutions += earlier.solutions;
        worker.wrong_results += earlier.wrong_results;
        worker.right_results += earlier.right_results;
    }
    return rig;
}

double Session::last_hash_rate() const {
    double rate = 0;
    for (std::size_t i = 0; i < crew_.size(); ++i) rate += crew_[i].tally().hash_rate;
    return rate;
}

monitor::Rig Session::controls() {
    return {.status = [this] { return status(); },
            .switch_pool = [this](std::optional<std::size_t> index) { return switch_pool(index); },
            .set_url = [this](const std::string& url) { return set_url(url); },
            .quit = [this] { end_with(ExitCode::usage); },
            .set_too_hot = [this](std::size_t worker, bool too_hot) { crew_[worker].set_paused(too_hot); }};
}

// The pool that seturl added comes after those of the settings.
void Session::repeat_orders() {
    const Ledger& ledger = plan_.ledger;
    if (ledger.ordered_url)
        client_.set_url(*ledger.ordered_url, ledger.shares_of(plan_.settings.pools.size()));
    if (ledger.ordered_pool) client_.switch_pool(ledger.ordered_pool);
}

bool Session::switch_pool(std::optional<std::size_t> index) {
    if (!index) index = next_pool(client_.status());
    if (!client_.switch_pool(index)) return false;
    const std::scoped_lock lock{mutex_};
    ledger_.ordered_pool = index;
    return true;
}

bool Session::set_url(const std::string& url) {
    try {
        client_.set_url(url);
    } catch (const std::invalid_argument& error) {
        log_.warning("seturl refused: {}", error.what());
        return false;
    }
    const std::scoped_lock lock{mutex_};
    ledger_.ordered_url = url;
    ledger_.ordered_pool.reset();
    return true;
}

void Session::announce() const {
    const auto threads = std::ranges::count_if(
        plan_.ledger.workers, [](const Ledger::Worker& worker) { return !worker.conduct.left_out(); });
    log_.notice("{} miner thread{} started, using '{}' algorithm.", threads, threads == 1 ? "" : "s",
                status().algorithm);
    for (const mining::DeviceSlot& slot : plan_.slots) {
        if (slot.gpu && !slot.gpu->identified()) log_.warning("{}: {}", slot.label, slot.gpu->name);
        if (!slot.batch_size) continue;
        log_.info("{}: Intensity set to {:.4g}, {} cuda threads", slot.label, std::log2(*slot.batch_size),
                  *slot.batch_size);
    }
}

// Wakes for signals, and on each whole second of the program's uptime.
void Session::keep_house() {
    const Settings& settings = plan_.settings;
    const std::chrono::seconds rate_interval = std::max(settings.log.rate_interval, 1s);
    while (!stop_.stop_requested()) {
        report_to_supervisor();
        start_workers();
        const std::chrono::seconds tick = std::chrono::floor<std::chrono::seconds>(uptime()) + 1s;
        const int signal = Lifeline::wait_for_signal(tick - uptime());
        if (signal == SIGHUP) {
            reload_wanted_ = true;
            reload_wanted_.notify_one();
        } else if (signal != 0) {
            log_.notice("{} received, exiting", signal == SIGINT ? "SIGINT" : "SIGTERM");
            end_with(ExitCode::interrupted);
        } else if (settings.time_limit && uptime() >= *settings.time_limit) {
            log_.notice("The time limit of {} seconds is reached, exiting", settings.time_limit->count());
            end_with(ExitCode::success);
        } else if (tick % rate_interval == 0s) {
            log_rates();
        }
    }
}

void Session::start_workers() {
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        if (started_[i] || !plan_.ledger.workers[i].conduct.may_start(uptime())) continue;
        started_[i] = true;
        crew_.start(i);
    }
}

void Session::log_rates() const {
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        const mining::DeviceSlot& slot = crew_[i].slot();
        const double rate = crew_[i].status().hash_rate;
        if (rate > 0) log_.info("{}: {}, {}", slot.label, slot.model(), format_rate(rate));
    }
}

// On a thread of its own, because the configuration's URL may be slow. Signals that come meanwhile count as
// one.
void Session::reload_on_request() {
    while (true) {
        reload_wanted_.wait(false);
        reload_wanted_ = false;
        reload();
    }
}

void Session::reload() {
    try {
        const Settings loaded = plan_.load_again();
        client_.reload(loaded.client, loaded.pools);
        log_.notice("SIGHUP: reloaded {} pool{}", loaded.pools.size(), loaded.pools.size() == 1 ? "" : "s");
        for (const std::string& warning : loaded.warnings) log_.warning("{}", warning);
        for (const auto& [name, value] : loaded.fixed_at_start) {
            if (value != plan_.settings.fixed_at_start.at(name))
                log_.warning("SIGHUP: the new --{} needs a restart", name);
        }
        const std::scoped_lock lock{mutex_};
        ledger_.reloaded_config = loaded.config.text;
        ledger_.ordered_url.reset();
        ledger_.ordered_pool.reset();
    } catch (const std::invalid_argument& error) {
        log_.error("SIGHUP: keeping the old settings: {}", error.what());
    }
}

// One card's fault can break the other cards' contexts too, so only the first to fail is blamed.
void Session::blame(const mining::Fault& fault) {
    const std::scoped_lock lock{mutex_};
    if (ending_) return;
    ending_ = Ending{};
    Conduct& conduct = ledger_.workers[fault.worker].conduct;
    conduct.add_fault(uptime());
    const std::string& label = plan_.slots[fault.worker].label;
    if (conduct.left_out()) {
        log_.error("{} has failed {} times and is left out", label, conduct.strikes());
    } else {
        log_.warning("Restarting the miner; {} rejoins after {} s", label, conduct.back_off().count());
    }
    if (std::ranges::all_of(ledger_.workers, &Conduct::left_out, &Ledger::Worker::conduct)) {
        log_.error("No working card is left");
        ending_->code = ExitCode::gpu_failure;
    }
    stop_.request_stop();
}

void Session::end_with(ExitCode code) {
    const std::scoped_lock lock{mutex_};
    // The client also returns when it is stopped for a restart.
    const bool restart_stands = ending_ && code == ExitCode::success;
    if (!restart_stands && !(ending_ && ending_->code)) ending_ = Ending{code};
    stop_.request_stop();
}

void Session::report_to_supervisor() const {
    const std::scoped_lock lock{mutex_};
    const RigStatus rig = status();
    Ledger ledger = ledger_;
    for (std::size_t i = 0; i < rig.workers.size(); ++i) {
        const WorkerStatus& worker = rig.workers[i];
        ledger.workers[i] = {worker.gpu,
                             ledger_.workers[i].conduct,
                             worker.hashes,
                             worker.solutions,
                             worker.wrong_results,
                             worker.right_results,
                             plan_.slots[i].batch_size};
    }
    // It never shrinks: the client lists seturl's pool only once it has begun to run.
    ledger.pools.resize(std::max(ledger.pools.size(), rig.pools.size()));
    std::ranges::transform(rig.pools, ledger.pools.begin(), &PoolStatus::shares);
    lifeline_.report(ledger.text());
}

std::chrono::milliseconds Session::uptime() const {
    return std::chrono::floor<std::chrono::milliseconds>(mining::Clock::now() - plan_.start);
}

}  // namespace lodeminer::app
