#include "app/miner/miner.hpp"

#include <sys/signalfd.h>

#include <asio/experimental/awaitable_operators.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <cmath>
#include <csignal>

#include "app/miner/event_program.hpp"
#include "app/miner/rig_status.hpp"
#include "mining/crew.hpp"
#include "pool/client.hpp"
#include "support/event_thread.hpp"
#include "support/rate.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;
using namespace asio::experimental::awaitable_operators;

std::vector<pool::PoolSettings> with_earlier_totals(std::vector<pool::PoolSettings> pools,
                                                    const Checkpoint& checkpoint) {
    for (std::size_t i = 0; i < pools.size(); ++i) pools[i].earlier = checkpoint.totals_of(i);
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

// The signals are blocked from the start, so they interrupt no thread.
int open_signal_queue() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
    return checked(signalfd(-1, &signals, SFD_CLOEXEC), "signalfd");
}

// Each part uses only those declared before it. They reach the miner by posting to `events_`, whose one
// thread also takes the signals and the clock's ticks.
class Miner {
public:
    Miner(MinerSetup setup, const SupervisorLink& supervisor, Log log);

    MinerResult run();
    // False if a thread is stuck, for which the destructor would wait.
    bool stop() { return crew_.stop(200ms) && reloads_ == 0; }

private:
    // Any thread may call these.
    RigStatus status() const;
    monitor::Rig controls();
    bool switch_pool(std::optional<std::size_t> index);
    bool set_url(const std::string& url);
    void load_pools();
    void remember(std::function<void(Checkpoint&)> change);
    std::chrono::milliseconds uptime() const;

    void repeat_orders();
    void announce() const;
    asio::awaitable<void> tick_every_second();
    asio::awaitable<void> take_signals();
    void start_workers();
    void log_rates() const;
    void reload();
    void note_earning(bool earning, const std::string& summary);
    void note_blocks();
    void blame(const mining::Fault& fault);
    void end_with(ExitCode code);
    void send_checkpoint();

    const MinerSetup setup_;
    const SupervisorLink& supervisor_;
    const Log log_;
    const std::chrono::milliseconds began_at_ = uptime();

    Checkpoint checkpoint_;
    EventProgram event_program_;
    u64 known_blocks_ = 0;
    std::optional<ExitCode> exit_code_;
    std::stop_source stop_;  // a stop without an exit code is a restart
    unsigned reloads_ = 0;   // asked for, from the one under way on

    asio::io_context events_;
    pool::ShareQueue shares_;
    mining::WorkBoard board_;
    mining::Crew crew_;
    pool::Client client_;
    std::optional<monitor::Monitor> monitor_;
    std::future<void> reloader_;
};

Miner::Miner(MinerSetup setup, const SupervisorLink& supervisor, Log log)
    : setup_(std::move(setup)),
      supervisor_(supervisor),
      log_(std::move(log)),
      checkpoint_(setup_.checkpoint),
      event_program_(setup_.settings.event_program, log_),
      board_(setup_.slots.size(), [&shares = shares_] { shares.want_work(); }),
      crew_(setup_.slots, crew_settings(setup_.settings), board_, shares_, log_,
            [this](const mining::Fault& fault) { asio::post(events_, [this, fault] { blame(fault); }); }),
      client_(setup_.settings.client, with_earlier_totals(setup_.settings.pools, checkpoint_), board_,
              shares_, log_, [&crew = crew_] { return crew.hash_rate(); }) {
    repeat_orders();
    known_blocks_ = status().total_shares().blocks;
    try {
        monitor_.emplace(setup_.settings.monitor, log_, controls(),
                         monitor::Past{setup_.start, checkpoint_.curve, checkpoint_.earning_has_stopped});
    } catch (const std::runtime_error& error) {
        throw Failure(ExitCode::usage, error.what());
    }
}

MinerResult Miner::run() {
    announce();
    std::optional<EventThread> event_thread{std::in_place, events_, tick_every_second() && take_signals()};
    const pool::Outcome outcome = client_.run(stop_.get_token());
    event_thread.reset();
    end_with(code_for(outcome));
    note_blocks();
    // The monitor goes first, so that it shows no count which the next process would lack.
    checkpoint_.curve = monitor_->curve();
    monitor_.reset();
    send_checkpoint();

    MinerResult result{exit_code_, status()};
    for (std::size_t i = 0; i < crew_.size(); ++i) result.hash_rate += crew_[i].tally().hash_rate;
    return result;
}

RigStatus Miner::status() const {
    std::vector<WorkerStatus> workers(crew_.size());
    for (std::size_t i = 0; i < crew_.size(); ++i) workers[i] = crew_[i].status();
    RigStatus rig = rig_status(setup_, client_.status(), std::move(workers), uptime());
    rig.restarts = supervisor_.briefing().restarts;
    return rig;
}

monitor::Rig Miner::controls() {
    return {.status = [this] { return status(); },
            .switch_pool = [this](std::optional<std::size_t> index) { return switch_pool(index); },
            .set_url = [this](const std::string& url) { return set_url(url); },
            .quit = [this] { asio::post(events_, [this] { end_with(ExitCode::usage); }); },
            .set_too_hot = [this](std::size_t worker, bool too_hot) { crew_[worker].set_paused(too_hot); },
            .on_earning =
                [this](bool earning, const std::string& summary) {
                    asio::post(events_, [this, earning, summary] { note_earning(earning, summary); });
                }};
}

// The pool that seturl added comes after those of the settings.
void Miner::repeat_orders() {
    const Checkpoint& checkpoint = setup_.checkpoint;
    if (checkpoint.ordered_url)
        client_.set_url(*checkpoint.ordered_url, checkpoint.totals_of(setup_.settings.pools.size()));
    if (checkpoint.ordered_pool) client_.switch_pool(checkpoint.ordered_pool);
    client_.obey_orders();
}

bool Miner::switch_pool(std::optional<std::size_t> index) {
    if (!index) index = next_pool(client_.status());
    if (!client_.switch_pool(index)) return false;
    remember([index](Checkpoint& checkpoint) { checkpoint.ordered_pool = index; });
    return true;
}

bool Miner::set_url(const std::string& url) {
    try {
        client_.set_url(url);
    } catch (const std::invalid_argument& error) {
        log_.warning("seturl refused: {}", error.what());
        return false;
    }
    remember([url](Checkpoint& checkpoint) {
        checkpoint.ordered_url = url;
        checkpoint.ordered_pool.reset();
    });
    return true;
}

// The supervisor hears of it at once, so that a crash does not undo the user's order.
void Miner::remember(std::function<void(Checkpoint&)> change) {
    asio::post(events_, [this, change = std::move(change)] {
        change(checkpoint_);
        send_checkpoint();
    });
}

void Miner::announce() const {
    const auto threads = std::ranges::count_if(
        setup_.checkpoint.workers,
        [this](const Checkpoint::Worker& worker) { return !worker.faults.is_left_out(uptime()); });
    log_.notice("{} miner thread{} started, using '{}' algorithm.", threads, threads == 1 ? "" : "s",
                status().algorithm);
    for (const mining::DeviceSlot& slot : setup_.slots) {
        if (slot.gpu && !slot.gpu->identified()) log_.warning("{}: {}", slot.label, slot.gpu->name);
        if (!slot.batch_size) continue;
        log_.info("{}: Intensity set to {:.4g}, {} cuda threads", slot.label, std::log2(*slot.batch_size),
                  *slot.batch_size);
    }
}

// On each whole second of the program's uptime.
asio::awaitable<void> Miner::tick_every_second() {
    const Settings& settings = setup_.settings;
    const std::chrono::seconds rate_interval = std::max(settings.log.rate_interval, 1s);
    while (!stop_.stop_requested()) {
        send_checkpoint();
        start_workers();
        note_blocks();
        event_program_.collect();
        const std::chrono::seconds tick = std::chrono::floor<std::chrono::seconds>(uptime()) + 1s;
        co_await async_sleep(tick - uptime());
        if (settings.time_limit && uptime() >= *settings.time_limit) {
            log_.notice("The time limit of {} seconds is reached, exiting", settings.time_limit->count());
            end_with(ExitCode::success);
        } else if (tick % rate_interval == 0s) {
            log_rates();
        }
    }
}

asio::awaitable<void> Miner::take_signals() {
    asio::posix::stream_descriptor queue{events_, open_signal_queue()};
    for (signalfd_siginfo signal{};;) {
        co_await queue.async_read_some(asio::buffer(&signal, sizeof signal), asio::use_awaitable);
        if (signal.ssi_signo == SIGHUP) {
            reload();
        } else {
            log_.notice("{} received, exiting", signal.ssi_signo == SIGINT ? "SIGINT" : "SIGTERM");
            end_with(ExitCode::interrupted);
        }
    }
}

void Miner::start_workers() {
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        const FaultHistory& faults = setup_.checkpoint.workers[i].faults;
        if (crew_.has_started(i) || uptime() < faults.rejoins_at()) continue;
        if (faults.is_left_out(began_at_))
            log_.notice("{} was left out, and is tried again", setup_.slots[i].label);
        crew_.start(i);
    }
}

void Miner::log_rates() const {
    for (std::size_t i = 0; i < crew_.size(); ++i) {
        const mining::DeviceSlot& slot = crew_[i].slot();
        const double rate = crew_[i].status().hash_rate;
        if (rate > 0) log_.info("{}: {}, {}", slot.label, slot.model(), format_rate(rate));
    }
}

// On a thread of its own, because the configuration's URL may be slow. Signals that come meanwhile count as
// one.
void Miner::reload() {
    if (++reloads_ > 1) return;
    reloader_ = std::async(std::launch::async, [this] {
        load_pools();
        asio::post(events_, [this] {
            if (std::exchange(reloads_, 0) > 1) reload();
        });
    });
}

void Miner::load_pools() {
    try {
        const Settings loaded = setup_.load_again();
        client_.reload(loaded.client, loaded.pools);
        log_.notice("SIGHUP: reloaded {} pool{}", loaded.pools.size(), loaded.pools.size() == 1 ? "" : "s");
        for (const std::string& warning : loaded.warnings) log_.warning("{}", warning);
        for (const auto& [name, value] : loaded.fixed_at_start) {
            if (value != setup_.settings.fixed_at_start.at(name))
                log_.warning("SIGHUP: the new --{} needs a restart", name);
        }
        remember([text = loaded.files.config.text](Checkpoint& checkpoint) {
            checkpoint.reloaded_config = text;
            checkpoint.ordered_url.reset();
            checkpoint.ordered_pool.reset();
        });
    } catch (const std::exception& error) {
        log_.error("SIGHUP: keeping the old settings: {}", error.what());
    }
}

void Miner::note_earning(bool earning, const std::string& summary) {
    checkpoint_.earning_has_stopped = !earning;
    send_checkpoint();
    event_program_.run(earning ? "earning_resumed" : "earning_stopped", {{"CAUSE", summary}});
}

void Miner::note_blocks() {
    const RigStatus rig = status();
    const u64 blocks = rig.total_shares().blocks;
    if (std::exchange(known_blocks_, blocks) == blocks) return;
    event_program_.run("block_found", {{"POOL", rig.pools[rig.current_pool].name},
                                       {"ALGORITHM", rig.algorithm},
                                       {"BLOCKS", std::to_string(blocks)}});
}

// One card's fault can break the other cards' contexts too, so only the first to fail is blamed.
void Miner::blame(const mining::Fault& fault) {
    if (stop_.stop_requested()) return;
    FaultHistory& faults = checkpoint_.workers[fault.worker].faults;
    faults.add(fault.cause, uptime());
    const mining::DeviceSlot& slot = setup_.slots[fault.worker];
    const GpuInfo gpu = slot.gpu.value_or(GpuInfo{});
    const EventProgram::Details details{
        {"CARD", slot.label}, {"CARD_NAME", slot.model()}, {"PCI_ADDRESS", gpu.pci_address},
        {"UUID", gpu.uuid},   {"CAUSE", fault.cause},      {"FAULTS", std::to_string(faults.count)}};
    const auto is_left_out = [this](const Checkpoint::Worker& worker) {
        return worker.faults.is_left_out(uptime());
    };
    event_program_.run("card_fault", details);
    if (faults.is_left_out(uptime())) {
        log_.error("{} has failed {} times and is left out for an hour", slot.label, faults.count);
        event_program_.run("card_left_out", details);
    } else {
        log_.warning("Restarting the miner; {} rejoins after {} s", slot.label, faults.back_off().count());
    }
    if (std::ranges::all_of(checkpoint_.workers, is_left_out)) {
        log_.error("No working card is left");
        exit_code_ = ExitCode::gpu_failure;
    }
    stop_.request_stop();
}

void Miner::end_with(ExitCode code) {
    // The client also returns when it is stopped for a restart.
    const bool restart_stands = stop_.stop_requested() && code == ExitCode::success;
    if (!exit_code_ && !restart_stands) exit_code_ = code;
    stop_.request_stop();
}

void Miner::send_checkpoint() {
    const RigStatus rig = status();
    for (std::size_t i = 0; i < rig.workers.size(); ++i) {
        const WorkerStatus& worker = rig.workers[i];
        checkpoint_.workers[i] = {worker.gpu,
                                  checkpoint_.workers[i].faults,
                                  worker.hashes,
                                  worker.solutions,
                                  worker.wrong_results,
                                  worker.right_results,
                                  setup_.slots[i].batch_size};
    }
    checkpoint_.pools.clear();
    for (const PoolStatus& pool : rig.pools) checkpoint_.pools.push_back({pool.shares, pool.disconnects});
    checkpoint_.former_pools = rig.former_pools;
    if (monitor_) checkpoint_.curve = monitor_->curve();
    supervisor_.send_checkpoint(checkpoint_.text());
}

std::chrono::milliseconds Miner::uptime() const {
    return std::chrono::floor<std::chrono::milliseconds>(mining::Clock::now() - setup_.start);
}

}  // namespace

MinerResult run_miner(MinerSetup setup, const SupervisorLink& supervisor, const Log& log) {
    auto miner = std::make_unique<Miner>(std::move(setup), supervisor, log);
    MinerResult result = miner->run();
    if (!miner->stop()) std::ignore = miner.release();
    return result;
}

}  // namespace lodeminer::app
