#pragma once

#include "monitor/snapshot.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

// The one verdict that the log, the health check, the status, the metrics and the dashboard show.
struct Health {
    bool earning = false;  // some card is hashing work that a pool credits
    std::string summary;   // "ok", or what is wrong, as one printable line
};

Health health_of(const Snapshot& snapshot);

// Logs when earning stops and when it resumes, and when shares are too rare to tell.
class HealthLog {
public:
    using Listener = std::function<void(const Health&)>;

    // `has_complained` carries on from an earlier process. `on_change` gets what is logged about earning.
    explicit HealthLog(
        const Log& log, bool has_complained = false, Listener on_change = [](const Health&) {})
        : log_(log), on_change_(std::move(on_change)), has_complained_(has_complained) {}

    // For each sample, about once a second.
    void note(const Snapshot& snapshot);

private:
    void note_share_time(const Snapshot& snapshot);

    const Log& log_;
    Listener on_change_;
    unsigned bad_samples_ = 0;
    bool has_complained_;
    unsigned slow_samples_ = 0;
};

}  // namespace lodeminer::monitor
