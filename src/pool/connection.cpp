#include "pool/connection.hpp"

#include "pool/http/getwork_session.hpp"
#include "pool/http/solo_session.hpp"
#include "pool/stratum/stratum_session.hpp"

namespace lodeminer::pool {
namespace {

using std::chrono::seconds;

constexpr seconds head_start{2};
constexpr seconds linger{2};
// A session that lasts this long, or earns a share, wipes out the failures before it.
constexpr seconds probation{30};

// What a server that never answered in the URL's protocol probably speaks instead.
std::string_view likely_mix_up(const Url& url) {
    if (url.protocol == Protocol::stratum) {
        return url.tls ? "if the port has no TLS, use stratum+tcp://"
                       : "if the port needs TLS, use stratum+ssl://";
    }
    return url.tls ? "if the port has no TLS, use http://, and for a Stratum pool use stratum+ssl://"
                   : "for a Stratum pool use stratum+tcp://, and if the port needs TLS, stratum+ssl:// or "
                     "https://";
}

}  // namespace

Connection::Connection(const SessionContext& context, Scoreboard& scoreboard, PaymentRecord& record)
    : context_(context),
      scoreboard_(scoreboard),
      record_(record),
      backoff_(context.settings.retry_pause),
      disconnects_(context.pool.earlier.disconnects) {}

void Connection::enter(State next) {
    state_ = next;
    if (next == State::waiting || next == State::standby) {
        if (session_) scoreboard_.unanswered(session_->awaited_shares());
        session_.reset();
        job_.reset();
    }
    if (next == State::working || next == State::standby) failures_ = {};
    if (next == State::working) has_worked_ = true;
    if (next == State::standby) {
        redirect_.reset();
        backoff_.reset();
        retry_at_ = {};
    }
}

bool Connection::want(Time now) {
    wanted_at_ = now;
    if (session_ || now < retry_at_) return false;
    enter(State::connecting);
    opened_at_ = now;
    try {
        session_ = open_session(now);
    } catch (const ConnectionError& error) {
        lose(error, now, false);
    }
    return true;
}

std::unique_ptr<Session> Connection::open_session(Time now) {
    const Redirect way = std::exchange(redirect_, std::nullopt).value_or(Redirect{context_.pool.url});
    address_ = way.url;
    if (backoff_.setbacks() == 0) context_.log.info("Starting on {}", address_.shown());
    if (address_.protocol == Protocol::stratum) {
        return std::make_unique<StratumSession>(context_, address_, way.subscription_id,
                                                takes_extranonce_subscribe_, now);
    }
    if (mines_solo(context_.settings)) return std::make_unique<SoloSession>(context_);
    return std::make_unique<GetworkSession>(context_,
                                            context_.settings.follow_x_stratum && !stratum_offer_failed_);
}

void Connection::stand_by(Time now) {
    if (state_ != State::standby && now - wanted_at_ >= linger) enter(State::standby);
}

void Connection::advance(Time now, bool in_background) {
    if (!session_) return;
    try {
        session_->advance(now);
        if (job_ && now - opened_at_ >= probation && record_.trouble().empty() &&
            !record_.latest_share_was_unpaid())
            backoff_.reset();
    } catch (const Refusal& refusal) {
        refuse(refusal.what(), has_worked_, now, in_background);
    } catch (const ConnectionError& error) {
        failures_.refused = false;
        if (!redirect_) lose(error, now, in_background);
    }
    if (redirect_ && session_) follow_redirect(now);
}

void Connection::on_job(std::shared_ptr<const PoolJob> job) {
    job_ = std::move(job);
    enter(State::working);
}

// A server that has worked may well work again, and nobody may be there to restart the miner.
void Connection::refuse(const std::string& cause, bool has_worked, Time now, bool in_background) {
    has_worked_ = has_worked;
    failures_.refused = !has_worked;
    fail(fmt::format("Cannot mine on {}: {}", context_.pool.label(), cause), cause, now, in_background);
}

void Connection::drop(Time now) {
    if (!session_) return;
    ++disconnects_;
    enter(State::waiting);
    retry_at_ = now + backoff_.next_pause();
}

void Connection::renew() {
    if (state_ != State::standby) enter(State::waiting);
    retry_at_ = {};
}

void Connection::follow_redirect(Time now) {
    // One redirect costs no time; a string of them is a string of failures.
    const bool repeated = backoff_.setbacks() > 0;
    const Duration pause = backoff_.next_pause();
    retry_at_ = now + std::max(redirect_->wait, repeated ? pause : Duration{});
    context_.log.notice("Server requested reconnection to {}", context_.quote(redirect_->url.text()));
    enter(State::waiting);
}

void Connection::lose(const ConnectionError& error, Time now, bool in_background) {
    // All the shares in flight count as one unpaid share: enough to find out a pool that hangs up on each,
    // and too little to blame a pool for a cut cable.
    if (session_ && session_->awaited_shares() > 0) record_.unanswered();
    std::string cause = error.what();
    if (!has_worked_ && dynamic_cast<const NoValidAnswer*>(&error) != nullptr)
        cause += fmt::format("; {}", likely_mix_up(address_));
    const std::string message =
        fmt::format("{} connection {}: {} ({})", address_.protocol == Protocol::stratum ? "Stratum" : "HTTP",
                    job_ ? "interrupted" : "failed", cause, context_.pool.label());
    fail(message, std::move(cause), now, in_background);
}

void Connection::fail(std::string_view message, std::string cause, Time now, bool in_background) {
    failures_.latest = std::move(cause);
    ++(job_ ? disconnects_ : failures_.attempts);
    if (!job_ && address_.protocol != context_.pool.url.protocol) stratum_offer_failed_ = true;
    enter(State::waiting);

    const bool quiet = in_background && backoff_.setbacks() >= 3;
    context_.log.write(quiet ? LogLevel::debug : LogLevel::error, message);
    const Duration pause = backoff_.next_pause();
    retry_at_ = now + pause;
    if (failures_.refused || out_of_retries()) return;
    context_.log.write(quiet ? LogLevel::debug : LogLevel::warning,
                       fmt::format("...retry after {} seconds", std::chrono::ceil<seconds>(pause).count()));
}

bool Connection::starting(Time now) const {
    return state_ == State::connecting && backoff_.setbacks() == 0 && now - opened_at_ < head_start;
}

bool Connection::out_of_retries() const {
    return context_.settings.retries && failures_.attempts > *context_.settings.retries;
}

}  // namespace lodeminer::pool
