#pragma once

#include <vector>

#include "pool/session.hpp"

namespace lodeminer::pool {

// Learns from a pool's verdicts which solutions it takes, since pool programs differ in three ways:
//
// - the factor between a difficulty and its target;
// - whether a rise in difficulty holds for the current job;
// - whether they take a block that misses the share target, which is called a weak block here.
//
// The devices aim at the easiest target that may be paid. A solution that the pool has not yet been seen to
// take is sent as a trial, one at a time, so that each wrong guess costs one rejected share.
class SharePolicy {
public:
    explicit SharePolicy(const PoolSettings& pool);

    // The best guess so far, with -f or -m applied.
    double factor() const { return factors_[guess_]; }
    // The factor, once, when it has been found among several.
    std::optional<double> take_found_factor();

    void on_connection();
    void on_difficulty(const ShareDifficulty& asked);

    // As the pool counts it.
    double difficulty_for(const PoolJob& job) const;
    // What the devices should aim at.
    Target target_for(const PoolJob& job) const;
    // Whether to send this solution. If so, on_verdict() or on_no_verdict() must follow.
    bool admit(const PoolJob& job, const Digest& digest);
    void on_verdict(const PoolJob& job, const Digest& digest, const Verdict& verdict);
    // Shares have gone unanswered or unsent, which teaches nothing, and a trial may be among them.
    void on_no_verdict();

private:
    enum class WeakBlocks { untried, taken, refused };

    // The job's share target with one of the factors, and with a rise that holds at once.
    Target share_target(const PoolJob& job, std::size_t factor) const;
    Target own_target(const PoolJob& job, std::size_t factor) const;
    Target latest_target(const PoolJob& job, std::size_t factor) const;
    void learn_from_acceptance(const PoolJob& job, const Digest& digest);
    void learn_from_rejection(const PoolJob& job, const Digest& digest, bool was_trial);

    // In ascending order, and so from the hardest target to the easiest.
    std::vector<double> factors_;
    std::size_t guess_ = 0;   // the largest that is not ruled out
    std::size_t proven_ = 0;  // the largest that accepted shares have needed
    unsigned proofs_ = 0;
    std::optional<std::size_t> reported_;
    std::optional<Digest> factor_trial_;

    WeakBlocks weak_blocks_ = WeakBlocks::untried;
    std::optional<Digest> block_trial_;

    // These hold for one connection.
    std::optional<ShareDifficulty> latest_;
    bool has_accepted_ = false;
    bool rises_hold_at_once_ = false;
    bool latest_holds_at_once_ = false;
};

}  // namespace lodeminer::pool
