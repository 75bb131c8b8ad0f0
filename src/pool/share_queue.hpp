#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "lodeminer/job.hpp"
#include "pool/limits.hpp"

namespace lodeminer::pool {

// Shares on their way from any number of workers to the one main loop. When it is full, new ones are dropped.
class ShareQueue {
public:
    // True if the queue was empty, so that the main loop may be asleep.
    bool push(Share share) {
        const std::scoped_lock lock{mutex_};
        if (shares_.size() == limits::queued_shares) {
            ++dropped_;
            return false;
        }
        shares_.push_back(std::move(share));
        return shares_.size() == 1;
    }

    std::optional<Share> front() const {
        const std::scoped_lock lock{mutex_};
        return shares_.empty() ? std::nullopt : std::optional{shares_.front()};
    }

    void pop() {
        const std::scoped_lock lock{mutex_};
        shares_.pop_front();
    }

    // How many were dropped since the last call.
    u64 take_dropped() {
        const std::scoped_lock lock{mutex_};
        return std::exchange(dropped_, 0);
    }

private:
    mutable std::mutex mutex_;
    std::deque<Share> shares_;
    u64 dropped_ = 0;
};

}  // namespace lodeminer::pool
