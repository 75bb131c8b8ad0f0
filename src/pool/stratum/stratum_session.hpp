#pragma once

#include <map>

#include "pool/limits.hpp"
#include "pool/stratum/line_splitter.hpp"
#include "pool/stratum/live_jobs.hpp"

namespace lodeminer::pool {

// Stratum v1 on one connection.
class StratumSession final : public Session {
public:
    // `subscription_id`, unless empty, asks the pool to resume that subscription.
    StratumSession(const SessionContext& context, Url url, const std::string& subscription_id, Time now);

    void advance(Time now) override;
    std::size_t unanswered_shares() const override { return claims_.size(); }
    bool has_room_for_share() const override { return claims_.size() < limits::unanswered_shares; }
    bool submit(const Share& share, Time now) override;

private:
    enum class Phase { subscribing, subscribing_plainly, authorizing, authorized };

    // A job with the terms that held when it came. It may come before the login is accepted.
    struct Offer {
        Notify notify;
        Terms terms;
    };

    std::string receive();
    void read_line(std::string_view line, Time now);
    void check_deadlines(Time now);

    void on_reply(const Json& reply);
    void on_subscribed(const Json& reply);
    void on_authorized(const Json& reply);
    void on_verdict(const Claim& claim, const Json& reply);

    void on_call(const std::string& method, const Json& params, const Json& id);
    bool obey(const std::string& method, const Json& params);
    void set_difficulty(double difficulty);
    Target target_for(double difficulty) const;
    void reconnect(const Json& params);
    void publish_offer();

    void send(const Json& message);

    const SessionContext& context_;
    Url url_;
    std::unique_ptr<Stream> stream_;
    LineSplitter lines_{limits::line_size};
    Time started_;
    Time last_heard_;
    Phase phase_ = Phase::subscribing;
    bool has_job_ = false;
    std::string subscription_id_;
    Terms terms_;
    std::optional<double> logged_difficulty_;
    std::optional<Offer> offer_;
    LiveJobs jobs_;
    std::map<std::int64_t, Claim> claims_;  // by request id, and so by age
    std::int64_t next_share_id_ = 10;
};

}  // namespace lodeminer::pool
