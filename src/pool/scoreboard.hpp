#pragma once

#include <functional>

#include "lodeminer/status.hpp"
#include "pool/session.hpp"

namespace lodeminer::pool {

// Counts one pool's jobs and shares, and writes the log lines for them that ccminer's users know.
class Scoreboard {
public:
    Scoreboard(const Settings& settings, const Log& log, const std::function<double()>& hash_rate,
               ShareCounts earlier)
        : settings_(settings), log_(log), hash_rate_(hash_rate), counts_(std::move(earlier)) {}

    // The devices have been given this job.
    void mining(const PoolJob& job);
    void sent(const Claim& claim);
    void answered(const Claim& claim, const Verdict& verdict, Time now);
    void unanswered(u64 shares = 1) { counts_.unanswered += shares; }
    void stale() { ++counts_.stale; }

    const ShareCounts& counts() const { return counts_; }
    bool has_accepted() const { return counts_.accepted > 0; }
    u64 answered() const { return counts_.accepted + counts_.rejected; }
    // Fills in what it knows.
    void report(PoolStatus& status, Time now) const;

private:
    void accepted(const Claim& claim, Time now);
    void rejected(const Claim& claim, const std::string& reason, Time now);
    void log_verdict(const Claim& claim, std::string_view verdict, Time now);

    const Settings& settings_;
    const Log& log_;
    const std::function<double()>& hash_rate_;
    ShareCounts counts_;
    Bytes last_extranonce2_;
    Duration last_round_trip_{};
    std::optional<Time> last_accepted_;
    std::optional<Digest> previous_block_;
    unsigned low_difficulty_run_ = 0;
    std::optional<Time> last_advice_;
};

double network_difficulty(const PoolJob& job);

}  // namespace lodeminer::pool
