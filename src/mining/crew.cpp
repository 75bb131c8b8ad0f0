#include "mining/crew.hpp"

namespace lodeminer::mining {

Crew::Crew(const std::vector<DeviceSlot>& slots, CrewSettings settings, WorkBoard& board, ShareSink& shares,
           const Log& log, FaultHandler on_fault)
    : settings_(std::move(settings)), log_(log), on_fault_(std::move(on_fault)) {
    for (const DeviceSlot& slot : slots)
        members_.emplace_back(slot, board, shares, log, settings_.rate_window);
    for (std::size_t i = 0; i < size(); ++i) {
        if (!slots[i].gpu) continue;
        watchdogs_.emplace_back(
            settings_.batch_timeout, [this, i] { return sign_of(members_[i]); },
            [this, i](const std::string& cause) { report({i, cause, true}); });
    }
}

// The watchdogs stay on duty until the workers have ended, as one may hang in its last batch.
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

Watchdog::Sign Crew::sign_of(const Member& member) const {
    const auto [state, beats] = member.worker.pulse();
    if (!member.started) return {beats, std::nullopt};
    if (state == WorkerState::starting) return {beats, Watchdog::start_patience};
    if (state != WorkerState::mining) return {beats, std::nullopt};
    return {beats, batch_patience(member.worker.slot(), settings_.batch_timeout)};
}

void Crew::report(const Fault& fault) {
    Member& member = members_[fault.worker];
    if (member.reported.exchange(true)) return;
    member.worker.mark_failed();
    log_.error("{} failed: {}", member.worker.slot().identity(), fault.cause);
    on_fault_(fault);
}

}  // namespace lodeminer::mining
