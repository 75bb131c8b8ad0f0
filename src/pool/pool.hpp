#pragma once

#include "pool/backoff.hpp"
#include "pool/http/block_courier.hpp"
#include "pool/payment_record.hpp"
#include "pool/scoreboard.hpp"
#include "pool/share_policy.hpp"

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
    Pool(const Surroundings& surroundings, BlockCourier& courier, u64 id, PoolSettings settings);

    u64 id() const { return context_.pool_id; }
    const PoolSettings& settings() const { return settings_; }
    const SessionContext& context() const { return context_; }
    std::string name() const { return settings_.label(); }
    // For a change that leaves the address, the credentials and the algorithm as they are.
    void update(PoolSettings settings);
    // Drops the session, whose work is for settings that no longer hold.
    void reconnect();

    // Moves the session on. Repeated failures are logged quietly if `in_background`.
    void advance(Time now, bool in_background);
    // Connects if there is no session and the pause is over.
    void keep_connected(Time now);
    // Disconnects, once the last shares have had time to go out and be answered.
    void stand_by(Time now);

    // It has authorised us and sent a job, the user's ceilings allow mining it, and some device can.
    bool minable() const;
    // Until when every pool that pays ranks above it. The epoch if it is in good standing.
    Time suspended_until() const;
    void lift_suspension() { record_.lift_suspension(); }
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
    std::size_t awaited_shares() const;

    // Counts time in which this was the current pool.
    void spend(Duration time);
    // Whether the time or share limit has been reached since the turn began.
    bool turn_is_over() const;
    void begin_turn();

    PoolStatus status(Time now) const;

private:
    void on_job(std::shared_ptr<const PoolJob> job, Handover handover) override;
    void on_difficulty(const ShareDifficulty& asked) override;
    void on_verdict(const Claim& claim, const Verdict& verdict) override;
    void on_unanswered() override;
    void on_block_taken(const Digest& parent) override;
    void on_redirect(Redirect redirect) override { redirect_ = std::move(redirect); }
    void on_network_rate(double hashes_per_second) override;
    u64 puzzles_wanted() const override { return feeding_ ? jobs_.puzzles_wanted() : 0; }
    double difficulty_factor() const override { return policy_.factor(); }

    std::unique_ptr<Session> open_session();
    void advance_session(bool in_background);
    void check_refused_blocks();
    void judge_payment();
    void feed(Handover handover);
    void follow_policy();
    void follow_redirect();
    void lose_connection(const ConnectionError& error, bool in_background);
    void fail(std::string_view message, std::string cause, bool in_background);
    void close();
    void check_ceiling(std::string_view what, const Ceiling& ceiling, double value, bool& exceeded) const;
    PoolState state() const;
    std::string trouble() const;

    PoolSettings settings_;
    SessionContext context_;
    JobSink& jobs_;
    Scoreboard scoreboard_;
    BlockCourier& courier_;
    PaymentRecord record_;
    SharePolicy policy_;
    Backoff backoff_;

    Time now_;
    std::unique_ptr<Session> session_;
    Url address_;  // of the session, which a redirect may have moved
    Time opened_;
    std::shared_ptr<const PoolJob> job_;  // the session's latest
    bool feeding_ = false;
    Target fed_target_;
    std::optional<Time> needed_at_;  // none while it stands by

    Time retry_at_;
    std::optional<Redirect> redirect_;
    bool stratum_offer_failed_ = false;
    bool takes_extranonce_subscribe_ = true;
    std::string failure_;  // why there is no job, for trouble()
    u64 failed_attempts_ = 0;
    bool has_worked_ = false;
    bool refused_ = false;
    u64 disconnects_ = 0;
    unsigned refused_blocks_ = 0;  // in a row

    bool difficulty_exceeded_ = false;
    bool rate_exceeded_ = false;

    Duration mining_time_{};
    Duration waiting_time_{};
    Duration turn_began_at_{};
    u64 turn_began_with_ = 0;
};

}  // namespace lodeminer::pool
