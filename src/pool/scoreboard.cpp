#include "pool/scoreboard.hpp"

#include <utility>

#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"
#include "pool/reject_reasons.hpp"
#include "support/rate.hpp"

namespace lodeminer::pool {

double network_difficulty(const PoolJob& job) {
    return job.network_target().transform(&Target::difficulty).value_or(0);
}

void Scoreboard::mining(const PoolJob& job) {
    if (std::exchange(previous_block_, job.parent()) == job.parent()) return;
    const std::string difficulty = format_difficulty(network_difficulty(job));
    if (const std::optional<u64> height = job.facts().height) {
        log_.info("{} block {}, diff {}", job.algorithm(), *height, difficulty);
    } else {
        log_.info("{} new block, diff {}", job.algorithm(), difficulty);
    }
}

void Scoreboard::sent(const Claim& claim) { last_extranonce2_ = claim.job->extranonce2(claim.puzzle_index); }

void Scoreboard::answered(const Claim& claim, const Verdict& verdict, Time now) {
    if (claim.overdue) --counts_.unanswered;
    if (verdict) {
        accepted(claim, now);
    } else {
        rejected(claim, verdict.error(), now);
    }
}

void Scoreboard::accepted(const Claim& claim, Time now) {
    ++counts_.accepted;
    ++counts_.accepted_from[claim.finder];
    last_accepted_ = now;
    if (claim.is_block()) ++counts_.blocks;
    counts_.credited_hashes += claim.hashes;
    counts_.best_difficulty = std::max(counts_.best_difficulty, claim.solution.digest.difficulty());
    low_difficulty_run_ = 0;
    log_verdict(claim, claim.is_block() ? fmt::format("(yay!!!) solved: {}", counts_.blocks) : "(yes!)", now);
}

void Scoreboard::rejected(const Claim& claim, const std::string& reason, Time now) {
    constexpr unsigned telling_run = 5;
    constexpr std::chrono::minutes advice_interval{10};

    ++counts_.rejected;
    ++counts_.rejected_from[claim.finder];
    auto& reasons = counts_.reject_reasons;
    const std::string kind = without_figures(reason);
    ++reasons[reasons.contains(kind) || reasons.size() < limits::distinct_reasons ? kind : "other"];
    log_verdict(claim, "(booooo)", now);
    log_.warning("reject reason: {}", reason);

    if (!means_low_difficulty(reason) || ++low_difficulty_run_ < telling_run) return;
    if (last_advice_ && now - *last_advice_ < advice_interval) return;
    last_advice_ = now;
    log_.error(
        "{} shares in a row were too weak for the pool: the algorithm (-a) or the difficulty factor (-f, -m) "
        "is probably wrong",
        low_difficulty_run_);
}

void Scoreboard::log_verdict(const Claim& claim, std::string_view verdict, Time now) {
    last_round_trip_ = now - claim.sent;
    const double percent = 100.0 * static_cast<double>(counts_.accepted) / static_cast<double>(answered());
    const std::string detail = settings_.show_difficulty
                                   ? "diff " + format_difficulty(claim.solution.digest.difficulty())
                                   : fmt::format("{:.2f}%", percent);
    log_.notice("accepted: {}/{} ({}), {} {}{}", counts_.accepted, answered(), detail,
                format_rate(hash_rate_()), verdict, claim.finder.empty() ? "" : " on " + claim.finder);
}

void Scoreboard::report(PoolStatus& status, Time now) const {
    status.shares = counts_;
    status.extranonce2 = to_hex(last_extranonce2_);
    status.last_round_trip = std::chrono::round<std::chrono::milliseconds>(last_round_trip_);
    if (last_accepted_)
        status.since_last_share = std::chrono::floor<std::chrono::seconds>(now - *last_accepted_);
}

}  // namespace lodeminer::pool
