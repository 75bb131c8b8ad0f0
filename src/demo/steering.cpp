#include "demo/steering.hpp"

#include <algorithm>
#include <cmath>

namespace lodeminer::demo {
namespace {

constexpr double least_hashes_per_share = 64;

}  // namespace

Steering::Steering(double shares_per_second, double expected_hash_rate, Time now)
    : shares_per_second_(shares_per_second),
      hashes_per_share_(std::max(expected_hash_rate / shares_per_second, least_hashes_per_share)),
      since_(now) {}

void Steering::count_share(double hashes) {
    has_seen_share_ = true;
    ++shares_;
    hashes_ += hashes;
}

void Steering::adjust(Time now) {
    const double seconds = std::chrono::duration<double>{now - since_}.count();
    const double suggested = std::max(suggestion(seconds), least_hashes_per_share);
    // Old shares are forgotten in any case, so that a change of speed shows.
    if (suggested != hashes_per_share_ || seconds * shares_per_second_ > 64 + 4 * shares_per_second_) {
        hashes_per_share_ = suggested;
        since_ = now;
        shares_ = 0;
        hashes_ = 0;
    }
}

double Steering::suggestion(double seconds) const {
    const double expected = seconds * shares_per_second_;
    if (!has_seen_share_)
        return seconds >= 0.4 && expected >= 1.5 ? hashes_per_share_ / 16 : hashes_per_share_;

    // Shares come in batches, which would look like a far higher rate over too short a time.
    if (seconds < 0.02) return hashes_per_share_;
    const double measured = hashes_ / expected;
    const bool far_too_many = shares_ >= 12 && measured > 3 * hashes_per_share_;
    const bool far_too_few = seconds >= 1 && expected >= 8 && measured < hashes_per_share_ / 3;
    const bool off = seconds >= 2 && expected >= 32 && std::abs(measured / hashes_per_share_ - 1) > 0.3;
    return far_too_many || far_too_few || off ? std::max(measured, hashes_per_share_ / 8) : hashes_per_share_;
}

}  // namespace lodeminer::demo
