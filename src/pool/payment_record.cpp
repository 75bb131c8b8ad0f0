#include "pool/payment_record.hpp"

#include <algorithm>
#include <utility>

#include "pool/reject_reasons.hpp"

namespace lodeminer::pool {
namespace {

// A pool may reject for a new block before it sends the job for it.
constexpr std::chrono::seconds time_to_announce_block{2};
// One accepted share proves little of a pool that rejects nine in ten.
constexpr std::bitset<PaymentRecord::window> three_in_a_row{0b111};

}  // namespace

void PaymentRecord::set_parent(const Digest& parent) {
    if (std::exchange(parent_, parent) != parent) doubts_.clear();
}

void PaymentRecord::accepted(bool is_block) {
    if (has_failed_) return;
    (paid_ <<= 1).set(0);
    unpaid_ <<= 1;
    unpaid_in_a_row_ = 0;
    // Solo, the next block may be months away.
    const bool is_cleared = is_block || paid_.count() > window / 2;
    if (is_cleared || (paid_ & three_in_a_row) == three_in_a_row) trouble_.clear();
    if (!is_cleared) return;
    suspension_ = {};
    suspended_until_ = {};
}

void PaymentRecord::rejected(const Digest& parent, const std::string& reason, Time now) {
    if (parent != parent_) return;
    const std::string fate = "rejected: " + without_figures(reason);
    if (means_stale(reason)) {
        doubts_.push_back({now + time_to_announce_block, fate});
    } else {
        count_unpaid(fate);
    }
}

void PaymentRecord::count_unpaid(const std::string& fate) {
    if (has_failed_) return;
    paid_ <<= 1;
    (unpaid_ <<= 1).set(0);
    const bool all = ++unpaid_in_a_row_ == most_unpaid_in_a_row;
    has_failed_ = all || unpaid_.count() > window / 2;
    if (has_failed_) trouble_ = (all ? "every share is " : "most shares are ") + fate;
}

std::optional<std::chrono::minutes> PaymentRecord::judge(Time now) {
    for (; !doubts_.empty() && now >= doubts_.front().due; doubts_.pop_front())
        count_unpaid(doubts_.front().fate);
    if (!std::exchange(has_failed_, false)) return std::nullopt;
    doubts_.clear();
    paid_.reset();
    unpaid_.reset();
    unpaid_in_a_row_ = 0;
    // A pool that is mined while suspended, for want of a better one, has not had a new chance to waste.
    if (now >= suspended_until_)
        suspension_ = std::clamp(2 * suspension_, first_suspension, longest_suspension);
    suspended_until_ = now + suspension_;
    return suspension_;
}

}  // namespace lodeminer::pool
