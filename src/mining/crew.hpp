#pragma once

#include <deque>
#include <future>

#include "mining/worker.hpp"

namespace lodeminer::mining {

struct Fault {
    std::size_t worker = 0;
    std::string cause;
    // The worker's thread is stuck, so destroying the crew would wait for ever: end the process instead.
    bool hung = false;
};

struct CrewSettings {
    std::vector<const Algorithm*> algorithms;  // to test each GPU on before it mines
    Seconds rate_window{30};
    Seconds batch_timeout{};  // zero turns the watchdog off
};

// One worker and one thread for each device.
class Crew {
public:
    // Called once for each worker that fails, from any thread, after the fault has been logged.
    using FaultHandler = std::function<void(const Fault&)>;

    Crew(const std::vector<DeviceSlot>& slots, CrewSettings settings, WorkBoard& board, ShareSink& shares,
         const Log& log, FaultHandler on_fault);
    ~Crew();

    // Starts one worker's thread. A worker must be started at most once, and all by the same thread.
    void start(std::size_t worker);
    bool has_started(std::size_t worker) const { return members_[worker].thread.valid(); }
    // Stops all workers. False if one has not ended in time, for which the destructor would wait.
    bool stop(Seconds patience);

    std::size_t size() const { return members_.size(); }
    Worker& operator[](std::size_t worker) { return members_[worker].worker; }
    const Worker& operator[](std::size_t worker) const { return members_[worker].worker; }
    double hash_rate() const;

private:
    struct Member {
        Member(const DeviceSlot& slot, WorkBoard& board, ShareSink& shares, const Log& log, Seconds window)
            : worker(slot, board, shares, log, window) {}

        Worker worker;
        std::atomic<bool> reported = false;
        std::future<void> thread;
    };

    void report(const Fault& fault);

    const CrewSettings settings_;
    const Log& log_;
    const FaultHandler on_fault_;
    std::stop_source stop_;
    std::deque<Member> members_;
};

}  // namespace lodeminer::mining
