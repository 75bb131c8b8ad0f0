#pragma once

#include "pool/backoff.hpp"
#include "pool/http/block_courier.hpp"
#include "pool/scoreboard.hpp"

namespace lodeminer::pool {

// What all pools share. It outlives them.
struct Surroundings {
    const Settings& settings;
    Transport& transport;
    JobSink& jobs;
    const Log& log;
    const std::function<double()>& hash_rate;
};

// One configured pool through all its sessions: it connects, backs off, follows redirects and keeps count.
// Whether it should be connected, and whether it feeds the devices, is decided for it.
class Pool final : private SessionListener {
public:
    Pool(const Surroundings& surroundings, u64 id, PoolSettings settings);

    u64 id() const { return context_.pool_id; }
    const PoolSettings& settings() const { return settings_; }
    std::string name() const;
    // For a change that leaves the address, the credentials and the algorithm as they are.
    void update(PoolSettings settings);

    // Moves the session on. Repeated failures are logged quietly if `in_background`.
    void advance(Time now, bool in_background);
    // Connects if there is no session and the pause is over.
    void keep_connected(Time now);
    // Disconnects, once the last shares have had time to go out and be answered.
    void stand_by(Time now);

    // It has authorised us and sent a job, and the user's ceilings allow mining it.
    bool minable() const;
    // Its first attempt has only just begun, so it is too early to trouble the next pool.
    bool starting(Time now) const;
    bool refused() const { return refused_; }
    bool out_of_retries() const;

    // While it feeds them, the devices get each job that it receives. It must be minable to start.
    void start_feeding();
    void stop_feeding() { feeding_ = false; }

    // False if the share has to wait. One whose job has ended is counted as stale.
    bool offer(const Share& share, Time now);
    u64 answered_shares() const { return scoreboard_.answered(); }
    std::size_t unanswered_shares() const { return session_ ? session_->unanswered_shares() : 0; }

    // Counts time in which this was the current pool.
    void spend(Duration time);
    // Whether the time or share limit has been reached since the turn began.
    bool turn_is_over() const;
    void begin_turn();

    PoolStatus status(Time now) const;

private:
    void on_job(std::shared_ptr<const PoolJob> job, Handover handover) override;
    void on_accepted(const Claim& claim) override;
    void on_rejected(const Claim& claim, const std::string& reason) override;
    void on_unanswered() override;
    void on_redirect(Redirect redirect) override { redirect_ = std::move(redirect); }
    void on_network_rate(double hashes_per_second) override;
    u64 puzzles_wanted() const override { return feeding_ ? jobs_.puzzles_wanted() : 0; }

    std::unique_ptr<Session> open_session();
    void check_health();
    void note_wasted_share();
    void follow_redirect();
    std::string describe(const ConnectionError& error) const;
    void fail(std::string_view message, bool in_background);
    void close();
    void check_ceiling(std::string_view what, const Ceiling& ceiling, double value, bool& exceeded) const;
    PoolState state() const;

    PoolSettings settings_;
    SessionContext context_;
    JobSink& jobs_;
    Scoreboard scoreboard_;
    BlockCourier courier_;
    Backoff backoff_;

    Time now_;
    std::unique_ptr<Session> session_;
    Url address_;  // of the session, which a redirect may have moved
    Time opened_;
    std::shared_ptr<const PoolJob> job_;  // the session's latest
    bool feeding_ = false;
    std::optional<Time> needed_at_;  // none while it stands by

    Time retry_at_;
    std::optional<Redirect> redirect_;
    bool stratum_offer_failed_ = false;
    u64 failed_attempts_ = 0;
    bool has_worked_ = false;
    bool refused_ = false;
    u64 disconnects_ = 0;
    // Shares in a row that earned nothing.
    u64 wasted_shares_ = 0;
    Time wasting_since_;

    bool difficulty_exceeded_ = false;
    bool rate_exceeded_ = false;

    Duration mining_time_{};
    Duration waiting_time_{};
    Duration turn_began_at_{};
    u64 turn_began_with_ = 0;
};

}  // namespace lodeminer::pool
