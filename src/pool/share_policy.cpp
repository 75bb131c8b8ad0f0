#include "pool/share_policy.hpp"

#include <algorithm>

#include "pool/reject_reasons.hpp"

namespace lodeminer::pool {
namespace {

// yiimp accepts shares for a replaced job unchecked, and others judge by the previous difficulty too, so one
// acceptance can mislead. After this many, a rejection has another cause than the factor.
constexpr unsigned conclusive_proofs = 16;

std::vector<double> possible_factors(const PoolSettings& pool) {
    const Conventions& conventions = pool.conventions;
    if (pool.difficulty_multiplier) return {conventions.difficulty_factor / *pool.difficulty_multiplier};
    std::vector<double> factors{conventions.other_factors.begin(), conventions.other_factors.end()};
    factors.push_back(conventions.difficulty_factor);
    std::ranges::sort(factors);
    return factors;
}

Target target_of(const ShareDifficulty& asked, double factor) {
    if (!asked.target_is_derived) return asked.target;
    return Target::from_difficulty(std::clamp(asked.difficulty / factor, 1e-300, 1e300));
}

}  // namespace

SharePolicy::SharePolicy(const PoolSettings& pool)
    : factors_(possible_factors(pool)), guess_(factors_.size() - 1) {}

std::optional<double> SharePolicy::take_found_factor() {
    if (factors_.size() == 1 || proven_ != guess_ || std::exchange(reported_, guess_) == guess_)
        return std::nullopt;
    return factor();
}

void SharePolicy::on_connection() {
    on_no_verdict();
    latest_.reset();
    has_accepted_ = rises_hold_at_once_ = latest_holds_at_once_ = false;
}

// miningcore raises the difficulty after the login, and enforces that on the job that it has sent already.
void SharePolicy::on_difficulty(const ShareDifficulty& asked) {
    latest_ = asked;
    latest_holds_at_once_ = !has_accepted_ || rises_hold_at_once_;
}

Target SharePolicy::own_target(const PoolJob& job, std::size_t factor) const {
    const JobFacts& facts = job.facts();
    return target_of({facts.difficulty, facts.target, facts.target_is_derived}, factors_[factor]);
}

Target SharePolicy::latest_target(const PoolJob& job, std::size_t factor) const {
    return latest_ ? target_of(*latest_, factors_[factor]) : own_target(job, factor);
}

Target SharePolicy::share_target(const PoolJob& job, std::size_t factor) const {
    const Target own = own_target(job, factor);
    return latest_holds_at_once_ ? harder(own, latest_target(job, factor)) : own;
}

double SharePolicy::difficulty_for(const PoolJob& job) const {
    return share_target(job, guess_) == own_target(job, guess_) ? job.facts().difficulty
                                                                : latest_->difficulty;
}

Target SharePolicy::target_for(const PoolJob& job) const {
    const Target share = share_target(job, guess_);
    return weak_blocks_ == WeakBlocks::refused ? share : easier(share, job.network_target().value_or(share));
}

bool SharePolicy::admit(const PoolJob& job, const Digest& digest) {
    const auto try_alone = [&](std::optional<Digest>& trial) {
        if (!trial) trial = digest;
        return trial == digest;
    };
    if (share_target(job, proven_).met_by(digest)) return true;
    if (weak_blocks_ != WeakBlocks::refused && job.solves_block(digest)) {
        return weak_blocks_ == WeakBlocks::taken || try_alone(block_trial_);
    }
    return share_target(job, guess_).met_by(digest) && try_alone(factor_trial_);
}

void SharePolicy::on_verdict(const PoolJob& job, const Digest& digest, const Verdict& verdict) {
    const bool was_trial = factor_trial_ == digest;
    if (was_trial) factor_trial_.reset();
    if (block_trial_ == digest) block_trial_.reset();
    if (verdict) {
        learn_from_acceptance(job, digest);
    } else if (!means_stale(verdict.error()) && !means_duplicate(verdict.error())) {
        learn_from_rejection(job, digest, was_trial);
    }
}

void SharePolicy::on_no_verdict() {
    factor_trial_.reset();
    block_trial_.reset();
}

void SharePolicy::learn_from_acceptance(const PoolJob& job, const Digest& digest) {
    has_accepted_ = true;
    // The pool may have judged by either difficulty.
    const auto explains = [&](std::size_t factor) {
        return easier(own_target(job, factor), latest_target(job, factor)).met_by(digest);
    };
    std::size_t needed = 0;
    while (needed <= guess_ && !explains(needed)) ++needed;
    if (needed > proven_ && job.solves_block(digest)) {
        if (weak_blocks_ == WeakBlocks::untried) weak_blocks_ = WeakBlocks::taken;
    } else if (needed >= proven_ && needed <= guess_) {
        proofs_ = std::exchange(proven_, needed) == needed ? std::min(proofs_ + 1, conclusive_proofs) : 1;
    }
}

void SharePolicy::learn_from_rejection(const PoolJob& job, const Digest& digest, bool was_trial) {
    const auto surely_meets = [&](std::size_t factor) {
        return harder(own_target(job, factor), latest_target(job, factor)).met_by(digest);
    };
    std::size_t needed = 0;
    while (needed <= guess_ && !surely_meets(needed)) ++needed;
    if (needed > proven_ && job.solves_block(digest)) weak_blocks_ = WeakBlocks::refused;

    if (needed > guess_) {
        // The factor cannot be judged by a share that misses the latest difficulty anyway.
        if (own_target(job, guess_).met_by(digest)) rises_hold_at_once_ = latest_holds_at_once_ = true;
    } else if (needed > proven_) {
        if (was_trial) guess_ = needed - 1;
    } else if (needed > 0 && proofs_ < conclusive_proofs) {
        proven_ = needed - 1;
        proofs_ = 0;
    }
}

}  // namespace lodeminer::pool
