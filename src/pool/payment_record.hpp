#pragma once

#include <bitset>
#include <deque>
#include <optional>
#include <string>

#include "lodeminer/digest.hpp"
#include "pool/clock.hpp"

namespace lodeminer::pool {

// Judges from the fate of its shares whether a pool pays, and suspends one that does not. It outlasts
// connections: only accepted shares clear it.
class PaymentRecord {
public:
    static constexpr unsigned most_unpaid_in_a_row = 10;
    static constexpr std::size_t window = 40;
    static constexpr std::chrono::minutes first_suspension{5};
    static constexpr std::chrono::minutes longest_suspension{60};

    // The pool's latest job builds on this block.
    void set_parent(const Digest& parent);
    void accepted(bool is_block);
    // `parent` is that of the share's job.
    void rejected(const Digest& parent, const std::string& reason, Time now);
    void unanswered() { count_unpaid("unanswered"); }

    // If the shares since the last call have shown that the pool does not pay, suspends it and says for how
    // long.
    std::optional<std::chrono::minutes> judge(Time now);

    // Why the pool was last suspended. Empty once it pays again.
    const std::string& trouble() const { return trouble_; }
    Time suspended_until() const { return suspended_until_; }
    void lift_suspension() { suspended_until_ = {}; }
    bool latest_share_was_unpaid() const { return unpaid_in_a_row_ > 0; }

private:
    // A share that the pool calls stale, though it has not yet told us of a new block.
    struct Doubt {
        Time due;
        std::string fate;
    };

    void count_unpaid(const std::string& fate);

    std::optional<Digest> parent_;
    std::deque<Doubt> doubts_;
    // The latest shares since the pool was last suspended, the newest in bit 0.
    std::bitset<window> paid_;
    std::bitset<window> unpaid_;
    unsigned unpaid_in_a_row_ = 0;
    bool has_failed_ = false;  // since judge() was last called
    std::string trouble_;
    std::chrono::minutes suspension_{};
    Time suspended_until_;
};

}  // namespace lodeminer::pool
