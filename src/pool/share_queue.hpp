#pragma once

#include <sys/eventfd.h>

#include <deque>
#include <functional>
#include <mutex>
#include <utility>

#include "pool/limits.hpp"
#include "pool/pool_job.hpp"
#include "support/descriptor.hpp"

namespace lodeminer::pool {

// Shares on their way from any number of workers to the one main loop. Blocks go first, and have room of
// their own. When it is full, new ones are dropped.
class ShareQueue final : public ShareSink {
public:
    void post(Share share) override {
        std::deque<Share>& lane = lane_of(share);
        const std::scoped_lock lock{mutex_};
        if (lane.size() >= limits::queued_shares) {
            ++dropped_;
            return;
        }
        lane.push_back(std::move(share));
        if (lane.size() == 1) wake();
    }
    void want_work() override { wake(); }

    // Makes the descriptor readable, on which the main loop sleeps, until it calls clear_wake().
    void wake() const { eventfd_write(wake_.get(), 1); }
    int wake_descriptor() const { return wake_.get(); }
    void clear_wake() const {
        eventfd_t count = 0;
        eventfd_read(wake_.get(), &count);
    }

    // Shows the next share to `take`, and removes it if that returns true. False if none was removed.
    bool pop_if(const std::function<bool(const Share&)>& take) {
        std::unique_lock lock{mutex_};
        std::deque<Share>& lane = blocks_.empty() ? shares_ : blocks_;
        if (lane.empty()) return false;
        // Workers only add at the other end, which leaves this reference good.
        const Share& share = lane.front();
        lock.unlock();
        if (!take(share)) return false;
        lock.lock();
        lane.pop_front();
        return true;
    }

    // How many were dropped since the last call.
    u64 take_dropped() {
        const std::scoped_lock lock{mutex_};
        return std::exchange(dropped_, 0);
    }

private:
    std::deque<Share>& lane_of(const Share& share) {
        return job_of(share).solves_block(share.solution.digest) ? blocks_ : shares_;
    }

    const Descriptor wake_{checked(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), "eventfd")};
    std::mutex mutex_;
    std::deque<Share> blocks_;
    std::deque<Share> shares_;
    u64 dropped_ = 0;
};

}  // namespace lodeminer::pool
