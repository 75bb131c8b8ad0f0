#include "mining/rate_meter.hpp"

namespace lodeminer::mining {
namespace {

constexpr Seconds resolution{1};
// A reconnection or two. The pool credits nothing meanwhile, so the rate must not hide it.
constexpr Seconds longest_counted_wait{5};

}  // namespace

void RateMeter::resume(Clock::time_point now) {
    if (!marks_.empty() && now - latest_.time < longest_counted_wait) return;
    latest_ = {now, 0};
    marks_ = {latest_};
}

void RateMeter::record(Clock::time_point now, u64 hashes) {
    latest_ = {now, latest_.hashes + hashes};
    if (now - marks_.back().time >= resolution) marks_.push_back(latest_);
    while (marks_.size() > 1 && now - marks_[1].time >= window_) marks_.pop_front();
}

double RateMeter::rate() const {
    if (marks_.empty() || latest_.time == marks_.front().time) return 0;
    const Mark& oldest = marks_.front();
    return static_cast<double>(latest_.hashes - oldest.hashes) / Seconds{latest_.time - oldest.time}.count();
}

}  // namespace lodeminer::mining
