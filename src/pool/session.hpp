#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "pool/clock.hpp"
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

// What is remembered of a share while its answer is awaited.
struct Claim {
    Claim(const Share& share, Time now);

    Time sent;
    double difficulty;
    double hashes;  // the work that it stands for
    bool is_block;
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
    virtual void on_accepted(const Claim& claim) = 0;
    virtual void on_rejected(const Claim& claim, const std::string& reason) = 0;
    virtual void on_unanswered() = 0;
    virtual void on_redirect(Redirect redirect) = 0;
    virtual void on_network_rate(double hashes_per_second) = 0;
    virtual u64 puzzles_wanted() const = 0;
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

    virtual std::size_t unanswered_shares() const = 0;
    virtual bool has_room_for_share() const = 0;
    // The share is for a live job of this session, and there is room for it. False if it was of no use after
    // all.
    virtual bool submit(const Share& share, Time now) = 0;
};

}  // namespace lodeminer::pool
