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

// Logs when earning stops and when it resumes.
class HealthLog {
public:
    explicit HealthLog(const Log& log) : log_(log) {}

    // For each sample, about once a second.
    void note(const Snapshot& snapshot);

private:
    const Log& log_;
    unsigned bad_samples_ = 0;
    bool has_complained_ = false;
};

}  // namespace lodeminer::monitor
