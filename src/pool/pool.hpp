#pragma once

#include "pool/connection.hpp"
#include "pool/http/block_courier.hpp"
#include "pool/share_policy.hpp"

namespace lodeminer::pool {

// What all pools share. It outlives them.
struct Services {
    const Settings& settings;
    Transport& transport;
    JobSink& jobs;
    const Log& log;
    const std::function<double()>& hash_rate;
};

// One configured pool: it passes jobs and shares between its connection and the devices, and keeps count.
// Whether it should be connected, and whether it feeds the devices, is decided for it.
class Pool final : private SessionListener {
public:
    Pool(const Services& services, BlockCourier& courier, u64 id, PoolSettings settings);

    u64 id() const { return context_.pool_id; }
    const PoolSettings& settings() const { return settings_; }
    const SessionContext& context() const { return context_; }
    std::string name() const { return settings_.label(); }
    // For a change that leaves the address, the credentials and the algorithm as they are.
    void update(PoolSettings settings);
    // Drops the session, whose work is for settings that no longer hold.
    void reconnect() { connection_.renew(); }

    // These do as Connection's advance(), want() and stand_by().
    void advance(Time now, bool in_background);
    void keep_connected(Time now);
    void stand_by(Time now) { connection_.stand_by(now); }

    // It has authorised us and sent a job, the user's ceilings allow mining it, and some device can.
    bool minable() const;
    // Until when every pool that pays ranks above it. The epoch if it is in good standing.
    Time suspended_until() const;
    void lift_suspension() { record_.lift_suspension(); }
    // Its first attempt has only just begun, so it is too early to trouble the next pool.
    bool starting(Time now) const { return connection_.starting(now); }
    bool refused() const { return connection_.failures().refused; }
    bool out_of_retries() const { return connection_.out_of_retries(); }

    // While it feeds them, the devices get each job that it receives. It must be minable to start.
    void start_feeding();
    void stop_feeding() { feeding_ = false; }

    // False if the share has to wait. One whose job has ended is counted as stale.
    bool offer(const Share& share, Time now);
    const ShareCounts& shares() const { return scoreboard_.counts(); }
    u64 answered_shares() const { return scoreboard_.answered(); }
    std::size_t awaited_shares() const;

    // Counts time in which this was the current pool.
    void spend(Duration time);
    // Whether the time or share limit has been reached since the turn began.
    bool turn_is_over() const;
    void begin_turn();

    PoolStatus status(Time now) const;

private:
    void on_job(std::shared_ptr<const PoolJob> next, Handover handover) override;
    void on_difficulty(const ShareDifficulty& asked) override;
    void on_verdict(const Claim& claim, const Verdict& verdict) override;
    void on_unanswered() override;
    void on_block_taken(const Digest& parent) override;
    void on_redirect(Redirect redirect) override { connection_.on_redirect(std::move(redirect)); }
    void on_network_rate(double hashes_per_second) override;
    u64 puzzles_wanted() const override { return feeding_ ? jobs_.puzzles_wanted() : 0; }
    double difficulty_factor() const override { return policy_.factor(); }

    const std::shared_ptr<const PoolJob>& job() const { return connection_.job(); }
    void check_refused_blocks(bool in_background);
    void judge_payment();
    void feed(Handover handover);
    void follow_policy();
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
    Connection connection_;

    Time now_;
    bool feeding_ = false;
    Target fed_target_;
    unsigned refused_blocks_ = 0;  // in a row

    bool difficulty_exceeded_ = false;
    bool rate_exceeded_ = false;

    Duration mining_time_{};
    Duration waiting_time_{};
    Duration turn_began_at_{};
    u64 turn_began_with_ = 0;
};

}  // namespace lodeminer::pool
