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
    // `takes_extranonce_subscribe` outlives the session, which clears it if the pool hangs up on that
    // request.
    StratumSession(const SessionContext& context, Url url, const std::string& subscription_id,
                   bool& takes_extranonce_subscribe, Time now);

    void advance(Time now) override;
    std::size_t awaited_shares() const override { return claims_.size(); }
    bool has_room_for_share() const override {
        return claims_.size() + overdue_claims_.size() < limits::unanswered_shares;
    }
    bool submit(const Claim& claim, Time now) override;

private:
    enum class Phase { subscribing, subscribing_plainly, authorizing, authorized };

    // A job with the terms that held when it came. It may come before the login is accepted.
    struct Offer {
        Notify notify;
        Terms terms;
    };

    std::string receive(Time now);
    void read_line(std::string_view line, Time now);
    void check_deadlines(Time now);

    void on_reply(const Json& reply, Time now);
    void on_subscribed(const Json& reply);
    void on_authorized(const Json& reply, Time now);
    Verdict verdict_in(const Json& reply) const;

    void on_call(const std::string& method, const Json& params, const Json& id);
    bool obey(const std::string& method, const Json& params);
    void set_difficulty(double difficulty);
    ShareDifficulty derived_from(double difficulty) const;
    void ask(const ShareDifficulty& asked);
    void reconnect(const Json& params);
    void publish_offer();

    void send(const Json& message);

    const SessionContext& context_;
    Url url_;
    bool& takes_extranonce_subscribe_;
    std::unique_ptr<Stream> stream_;
    LineSplitter lines_{limits::line_size};
    Time started_;
    Time last_heard_;
    Phase phase_ = Phase::subscribing;
    bool has_heard_ = false;
    bool has_job_ = false;
    std::optional<Time> asked_for_extranonces_;  // none once the pool has agreed
    std::string subscription_id_;
    Terms terms_;
    std::optional<double> logged_difficulty_;
    std::optional<Offer> offer_;
    LiveJobs jobs_;
    // By request id, and so by age.
    std::map<u64, Claim> claims_;
    std::map<u64, Claim> overdue_claims_;
    u64 next_share_id_ = 10;
};

}  // namespace lodeminer::pool
