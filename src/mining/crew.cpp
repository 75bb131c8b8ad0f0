#include "mining/crew.hpp"

#include "mining/watchdog.hpp"

namespace lodeminer::mining {

Crew::Crew(const std::vector<DeviceSlot>& slots, CrewSettings settings, WorkBoard& board, ShareSink& shares,
           const Log& log, FaultHandler on_fault)
    : settings_(std::move(settings)), log_(log), on_fault_(std::move(on_fault)) {
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const auto on_hang = [this, i](const std::string& cause) { report({i, cause, true}); };
        members_.emplace_back(watched(slots[i], settings_.batch_timeout, on_hang), board, shares, log,
                              settings_.rate_window);
    }
}

Crew::~Crew() {
    stop_.request_stop();
    for (Member& member : members_) member.thread = {};
}

void Crew::start(std::size_t worker) {
    members_[worker].thread = std::async(std::launch::async, [this, worker] {
        try {
            members_[worker].worker.run(stop_.get_token(), settings_.algorithms);
        } catch (const std::exception& error) {
            report({worker, error.what()});
        }
    });
}

bool Crew::stop(Seconds patience) {
    stop_.request_stop();
    const auto deadline = Clock::now() + patience;
    return std::ranges::all_of(members_, [&](const Member& member) {
        return !member.thread.valid() || member.thread.wait_until(deadline) == std::future_status::ready;
    });
}

double Crew::hash_rate() const {
    double rate = 0;
    for (const Member& member : members_) rate += member.worker.status().hash_rate;
    return rate;
}

void Crew::report(const Fault& fault) {
    Member& member = members_[fault.worker];
    if (member.reported.exchange(true)) return;
    member.worker.mark_failed();
    log_.error("{} failed: {}", member.worker.slot().identity(), fault.cause);
    on_fault_(fault);
}

}  // namespace lodeminer::mining
