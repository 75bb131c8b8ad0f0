#pragma once

#include <expected>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "pool/clock.hpp"
#include "pool/limits.hpp"
#include "pool/pool_job.hpp"
#include "pool/settings.hpp"
#include "pool/transport.hpp"
#include "support/log.hpp"

namespace lodeminer::pool {

// The server works, but mining on it with these settings would earn nothing.
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A share on its way, and what is remembered of it while its answer is awaited.
struct Claim {
    std::shared_ptr<const PoolJob> job;
    u64 puzzle_index = 0;
    Solution solution;
    Time sent;
    double hashes = 0;        // the work that it stands for
    bool overdue = false;     // it has been reported as unanswered
    std::string finder = {};  // as in Share

    bool is_block() const { return job->solves_block(solution.digest); }
    // True once, when its answer has become overdue.
    bool expires(Time now) { return now - sent >= limits::share_answer && !std::exchange(overdue, true); }
};

// A server's answer to a share: acceptance, or the reason for rejecting it, which is safe to show.
using Verdict = std::expected<void, std::string>;

// What a Stratum pool asks of the shares to come.
struct ShareDifficulty {
    double difficulty = 1;
    Target target;
    bool target_is_derived = true;  // as in JobFacts
};

// The server's wish that we carry on elsewhere. It has passed SessionContext::follow.
struct Redirect {
    Url url;
    Duration wait{};
    std::string subscription_id = {};
};

enum class Handover { replace, enqueue };

class SessionListener {
public:
    virtual ~SessionListener() = default;

    // The first job also says that the server has accepted our login.
    virtual void on_job(std::shared_ptr<const PoolJob> job, Handover handover) = 0;
    virtual void on_difficulty(const ShareDifficulty& asked) = 0;
    // It may follow on_unanswered(), if the server is only slow.
    virtual void on_verdict(const Claim& claim, const Verdict& verdict) = 0;
    virtual void on_unanswered() = 0;
    // The server has taken a block of ours on this parent.
    virtual void on_block_taken(const Digest& parent) = 0;
    virtual void on_redirect(Redirect redirect) = 0;
    virtual void on_network_rate(double hashes_per_second) = 0;
    virtual u64 puzzles_wanted() const = 0;
    virtual double difficulty_factor() const = 0;
};

// What a session works with. It outlives the session.
struct SessionContext {
    u64 pool_id;
    const Settings& settings;
    const PoolSettings& pool;
    Transport& transport;
    SessionListener& listener;
    const Log& log;

    JobOrigin origin(const Lease& lease) const { return {pool_id, pool.algorithm, pool.conventions, lease}; }
    // Where the server at `from` sends us with `reference`, a URL or a path. Throws std::invalid_argument if
    // that is nonsense, is of another protocol, or needs the user's leave and does not have it.
    Url follow(const Url& from, std::string_view reference, Protocol protocol) const;
    // A server's words, cut short and without the password.
    std::string quote(std::string_view text) const;
    // Logs traffic if the user asked for that. `direction` is '>' for sent and '<' for received.
    void dump(char direction, std::string_view text) const;
};

// One conversation with a server, from login to failure: a state machine that never waits and reads no clock.
class Session {
public:
    virtual ~Session() = default;

    // Acts on what has arrived and on deadlines. Throws ConnectionError or Refusal when the session is over.
    virtual void advance(Time now) = 0;

    // Those that have been sent and are not yet overdue.
    virtual std::size_t awaited_shares() const = 0;
    virtual bool has_room_for_share() const = 0;
    // The share is for a live job of this session, and there is room for it. False if it was of no use after
    // all.
    virtual bool submit(const Claim& claim, Time now) = 0;
    virtual void on_block_taken(const Digest& /*parent*/) {}
};

}  // namespace lodeminer::pool
