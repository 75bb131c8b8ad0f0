#include "mining/crew.hpp"

#include "mining/sleep.hpp"

namespace lodeminer::mining {

Crew::Crew(const std::vector<DeviceSlot>& slots, CrewSettings settings, WorkBoard& board, ShareSink& shares,
           const Log& log, FaultHandler on_fault)
    : settings_(std::move(settings)), log_(log), on_fault_(std::move(on_fault)) {
    for (const DeviceSlot& slot : slots)
        members_.emplace_back(slot, board, shares, log, settings_.rate_window);
    if (settings_.batch_timeout > Seconds{0}) {
        watchdog_ = std::jthread{[this](const std::stop_token& stop) { watch(stop); }};
    }
}

// The watchdog stays on duty until the workers have ended, as one may hang in its last batch.
Crew::~Crew() {
    for (Member& member : members_) member.thread.request_stop();
    for (Member& member : members_) member.thread = {};
}

void Crew::start(std::size_t worker) {
    members_[worker].started = true;
    members_[worker].thread = std::jthread{[this, worker](const std::stop_token& stop) {
        try {
            members_[worker].worker.run(stop, settings_.algorithms);
        } catch (const std::exception& error) {
            report({worker, error.what()});
        }
        members_[worker].started = false;
    }};
}

double Crew::hash_rate() const {
    double rate = 0;
    for (const Member& member : members_) rate += member.worker.status().hash_rate;
    return rate;
}

// Counts its own rounds, not the time, so that a process that was suspended does not blame its cards.
void Crew::watch(const std::stop_token& stop) {
    const Seconds round = std::min(settings_.batch_timeout / 4, Seconds{1});
    std::vector<u64> beats(size());
    std::vector<Seconds> silence(size());
    while (sleep_unless_stopped(round, stop)) {
        for (std::size_t i = 0; i < size(); ++i) {
            const Pulse pulse = members_[i].worker.pulse();
            const std::optional<Seconds> patience = patience_with(members_[i], pulse.state);
            const bool silent = std::exchange(beats[i], pulse.beats) == pulse.beats && patience;
            silence[i] = silent ? silence[i] + round : Seconds{0};
            if (silent && silence[i] >= *patience) {
                report({i, fmt::format("hung, with no answer for {:.1f} seconds", silence[i].count()), true});
            }
        }
    }
}

std::optional<Seconds> Crew::patience_with(const Member& member, WorkerState state) const {
    // A batch of the size that the user chose may rightly be long.
    constexpr double slowest_hash_rate = 5e6;
    const DeviceSlot& slot = member.worker.slot();
    if (!slot.gpu || !member.started) return std::nullopt;
    if (state == WorkerState::starting) return start_timeout;
    if (state != WorkerState::mining) return std::nullopt;
    return settings_.batch_timeout +
           Seconds{static_cast<double>(slot.batch_size.value_or(0)) / slowest_hash_rate};
}

void Crew::report(const Fault& fault) {
    Member& member = members_[fault.worker];
    if (member.reported.exchange(true)) return;
    member.worker.mark_failed();
    log_.error("{} failed: {}", member.worker.slot().identity(), fault.cause);
    on_fault_(fault);
}

}  // namespace lodeminer::mining
