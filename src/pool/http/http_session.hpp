#pragma once

#include <list>

#include "pool/http/rpc.hpp"

namespace lodeminer::pool {

// What getwork and solo mining have in common: work has to be asked for, goes stale with time, and may be
// announced through a long poll. A stray bad answer is survived; three in a row end the session.
class HttpSession : public Session {
public:
    void advance(Time now) override;

protected:
    enum class Source { fetch, long_poll };

    explicit HttpSession(const SessionContext& context);

    virtual RpcRequest fetch_request() const = 0;
    // How many fetches should be in flight.
    virtual std::size_t fetches_wanted(Time now) const = 0;
    // Throws std::invalid_argument for a reply that is of no use.
    virtual void take(const RpcReply& reply, Source source, Time now) = 0;

    const SessionContext& context() const { return context_; }
    std::size_t fetches_in_flight() const { return fetches_.size(); }
    // Their answers may be older than the work just received.
    void cancel_fetches() { fetches_.clear(); }
    void pause_fetches(Time until) { paused_until_ = until; }

    bool refresh_due(Time now) const { return now >= refresh_at_; }
    void refresh_at_once() { refresh_at_ = {}; }
    // The devices have fresh work, which is good for `lifetime` at most.
    void refreshed(Time now, Duration lifetime = Duration::max());

    // Keeps `request` waiting at the server, at `reference` unless that is empty.
    void long_poll(const RpcReply& offer, const std::string& reference, RpcRequest request);

private:
    void collect_fetches(Time now);
    void stumble(const char* cause, Time now);
    void tend_long_poll(Time now);
    void watch_network_rate(Time now);

    const SessionContext& context_;
    std::list<RpcCall> fetches_;
    Time paused_until_;
    Time refresh_at_;
    bool has_work_ = false;
    unsigned stumbles_ = 0;
    std::optional<RepeatedCall> long_poll_;
    bool long_poll_refused_ = false;
    bool long_poll_broke_ = false;
    RepeatedCall mining_info_;
};

}  // namespace lodeminer::pool
