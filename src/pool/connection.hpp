#pragma once

#include "pool/backoff.hpp"
#include "pool/payment_record.hpp"
#include "pool/scoreboard.hpp"
#include "pool/session.hpp"

namespace lodeminer::pool {

// A pool's sessions, one after another: it opens them, backs off after a failure and follows redirects.
class Connection {
public:
    //  from              to          when
    //  standby, waiting  connecting  it is wanted, and the pause is over
    //  connecting        working     the first job comes
    //  all but standby   waiting     a failure, a redirect, a suspension or new settings
    //  any               standby     it has not been wanted for a moment
    enum class State { standby, connecting, working, waiting };

    // What has gone wrong since it last had a job or stood by.
    struct Failures {
        u64 attempts = 0;
        std::string latest;
        bool refused = false;  // by a server that has never worked
    };

    // Shares that a session leaves unanswered are entered in the scoreboard and the record.
    Connection(const SessionContext& context, Scoreboard& scoreboard, PaymentRecord& record);

    State state() const { return state_; }
    // Null unless it is connecting or working.
    Session* session() const { return session_.get(); }
    // The session's latest. Null unless it is working.
    const std::shared_ptr<const PoolJob>& job() const { return job_; }
    const Failures& failures() const { return failures_; }
    u64 disconnects() const { return disconnects_; }
    // Its first attempt has only just begun.
    bool starting(Time now) const;
    bool out_of_retries() const;

    // True if that began an attempt.
    bool want(Time now);
    // Disconnects, once the last shares have had time to go out and be answered.
    void stand_by(Time now);
    // Moves the session on. Repeated failures are logged quietly if `in_background`.
    void advance(Time now, bool in_background);

    void on_job(std::shared_ptr<const PoolJob> job);
    void on_redirect(Redirect redirect) { redirect_ = std::move(redirect); }
    void on_accepted_share() { backoff_.reset(); }

    // Ends the session as if the server had refused us. `has_worked` replaces what its jobs suggested.
    void refuse(const std::string& cause, bool has_worked, Time now, bool in_background);
    // Ends the session, and tries again after a pause.
    void drop(Time now);
    // Ends the session, and tries again at once.
    void renew();
    void on_new_settings() { backoff_.set_ceiling(context_.settings.retry_pause); }

private:
    void enter(State next);
    std::unique_ptr<Session> open_session(Time now);
    void follow_redirect(Time now);
    void lose(const ConnectionError& error, Time now, bool in_background);
    void fail(std::string_view message, std::string cause, Time now, bool in_background);

    const SessionContext& context_;
    Scoreboard& scoreboard_;
    PaymentRecord& record_;

    State state_ = State::standby;
    std::unique_ptr<Session> session_;
    std::shared_ptr<const PoolJob> job_;
    Url address_;  // of the session, which a redirect may have moved
    std::optional<Redirect> redirect_;
    Time opened_at_;
    Time wanted_at_;
    Time retry_at_;
    Backoff backoff_;
    Failures failures_;
    u64 disconnects_;

    // What earlier sessions have shown of the server.
    bool has_worked_ = false;
    bool stratum_offer_failed_ = false;
    bool takes_extranonce_subscribe_ = true;
};

}  // namespace lodeminer::pool
