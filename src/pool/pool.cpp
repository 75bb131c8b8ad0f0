#include "pool/pool.hpp"

#include <utility>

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
// A pool that takes no share for this long, out of at least this many, gets a fresh connection.
constexpr seconds longest_waste{120};
constexpr u64 most_wasted_shares = 20;

}  // namespace

Pool::Pool(const Surroundings& surroundings, u64 id, PoolSettings settings)
    : settings_(std::move(settings)),
      context_{id, surroundings.settings, settings_, surroundings.transport, *this, surroundings.log},
      jobs_(surroundings.jobs),
      scoreboard_(surroundings.settings, surroundings.log, surroundings.hash_rate, settings_.earlier_shares),
      courier_(context_),
      backoff_(surroundings.settings.retry_pause) {}

std::string Pool::name() const {
    return settings_.name.empty() ? settings_.url.host_and_port() : settings_.name;
}

void Pool::update(PoolSettings settings) {
    settings_ = std::move(settings);
    if (!settings_.network_rate.max) rate_exceeded_ = false;
    if (job_)
        check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job_),
                      difficulty_exceeded_);
}

void Pool::advance(Time now, bool in_background) {
    now_ = now;
    courier_.advance(now);
    if (!session_) return;
    try {
        session_->advance(now);
        check_health();
    } catch (const Refusal& refusal) {
        // A server that has worked may well work again, and nobody may be there to restart the miner.
        refused_ = !has_worked_;
        fail(fmt::format("Cannot mine on {}: {}", name(), refusal.what()), in_background);
    } catch (const ConnectionError& error) {
        refused_ = false;
        if (!redirect_) fail(describe(error), in_background);
    }
    if (redirect_ && session_) follow_redirect();
}

void Pool::keep_connected(Time now) {
    now_ = now;
    needed_at_ = now;
    if (session_ || now < retry_at_) return;
    opened_ = now;
    try {
        session_ = open_session();
    } catch (const ConnectionError& error) {
        fail(describe(error), false);
    }
    advance(now, false);
}

std::unique_ptr<Session> Pool::open_session() {
    const Redirect way = std::exchange(redirect_, std::nullopt).value_or(Redirect{settings_.url});
    address_ = way.url;
    if (backoff_.setbacks() == 0) context_.log.info("Starting on {}", address_.text());
    if (address_.protocol == Protocol::stratum) {
        return std::make_unique<StratumSession>(context_, address_, way.subscription_id, now_);
    }
    if (mines_solo(context_.settings)) return std::make_unique<SoloSession>(context_, courier_);
    return std::make_unique<GetworkSession>(context_,
                                            context_.settings.follow_x_stratum && !stratum_offer_failed_);
}

void Pool::stand_by(Time now) {
    if (!needed_at_ || now - *needed_at_ < linger) return;
    close();
    needed_at_.reset();
    redirect_.reset();
    backoff_.reset();
    retry_at_ = {};
    failed_attempts_ = 0;
    refused_ = false;
}

void Pool::check_health() {
    if (wasted_shares_ >= most_wasted_shares && now_ - wasting_since_ >= longest_waste) {
        throw ConnectionError(fmt::format("none of the last {} shares was accepted", wasted_shares_));
    }
    if (job_ && wasted_shares_ == 0 && now_ - opened_ >= probation) backoff_.reset();
}

void Pool::follow_redirect() {
    // One redirect costs no time; a string of them is a string of failures.
    const bool repeated = backoff_.setbacks() > 0;
    const Duration pause = backoff_.next_pause();
    retry_at_ = now_ + std::max(redirect_->wait, repeated ? pause : Duration{});
    context_.log.notice("Server requested reconnection to {}", context_.quote(redirect_->url.text()));
    close();
}

std::string Pool::describe(const ConnectionError& error) const {
    return fmt::format("{} connection {}: {} ({})",
                       address_.protocol == Protocol::stratum ? "Stratum" : "HTTP",
                       job_ ? "interrupted" : "failed", error.what(), name());
}

void Pool::fail(std::string_view message, bool in_background) {
    ++(job_ ? disconnects_ : failed_attempts_);
    if (!job_ && address_.protocol != settings_.url.protocol) stratum_offer_failed_ = true;
    close();

    const bool quiet = in_background && backoff_.setbacks() >= 3;
    context_.log.write(quiet ? LogLevel::debug : LogLevel::error, message);
    const Duration pause = backoff_.next_pause();
    retry_at_ = now_ + pause;
    if (refused_ || out_of_retries()) return;
    context_.log.write(quiet ? LogLevel::debug : LogLevel::warning,
                       fmt::format("...retry after {} seconds", std::chrono::ceil<seconds>(pause).count()));
}

void Pool::close() {
    session_.reset();
    job_.reset();
    wasted_shares_ = 0;
}

bool Pool::minable() const { return job_ && !settings_.disabled && !difficulty_exceeded_ && !rate_exceeded_; }

bool Pool::starting(Time now) const {
    return session_ && !job_ && backoff_.setbacks() == 0 && now - opened_ < head_start;
}

bool Pool::out_of_retries() const {
    return context_.settings.retries && failed_attempts_ > *context_.settings.retries;
}

void Pool::start_feeding() {
    feeding_ = true;
    jobs_.replace(job_);
    scoreboard_.mining(*job_);
}

void Pool::on_job(std::shared_ptr<const PoolJob> job, Handover handover) {
    job_ = std::move(job);
    has_worked_ = true;
    failed_attempts_ = 0;
    refused_ = false;
    check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job_),
                  difficulty_exceeded_);
    if (!feeding_ || !minable()) return;
    if (handover == Handover::replace) {
        start_feeding();
    } else {
        jobs_.enqueue(job_);
    }
}

void Pool::on_network_rate(double hashes_per_second) {
    check_ceiling("hash rate", settings_.network_rate, hashes_per_second, rate_exceeded_);
}

void Pool::check_ceiling(std::string_view what, const Ceiling& ceiling, double value, bool& exceeded) const {
    const bool before = exceeded;
    exceeded = ceiling.max && value > (before ? ceiling.resume.value_or(*ceiling.max) : *ceiling.max);
    if (exceeded == before) return;
    context_.log.notice("The network {} of {} is {:g}: {}", what, name(), value,
                        exceeded ? "too high, waiting for it to fall" : "low enough again");
}

bool Pool::offer(const Share& share, Time now) {
    if (!job_of(share).live()) {
        scoreboard_.stale();
        return true;
    }
    const u64 shares_this_turn = answered_shares() - turn_began_with_ + unanswered_shares();
    if (settings_.shares_limit && shares_this_turn >= *settings_.shares_limit) return false;
    if (!session_->has_room_for_share()) return false;
    if (session_->submit(share, now)) {
        scoreboard_.sent(share);
    } else {
        scoreboard_.stale();
    }
    return true;
}

void Pool::on_accepted(const Claim& claim) {
    wasted_shares_ = 0;
    backoff_.reset();
    scoreboard_.accepted(claim, now_);
}

void Pool::on_rejected(const Claim& claim, const std::string& reason) {
    note_wasted_share();
    scoreboard_.rejected(claim, reason, now_);
}

void Pool::on_unanswered() {
    note_wasted_share();
    if (wasted_shares_ == 1) context_.log.warning("{} did not answer a share", name());
}

void Pool::note_wasted_share() {
    if (wasted_shares_++ == 0) wasting_since_ = now_;
}

void Pool::spend(Duration time) { (feeding_ ? mining_time_ : waiting_time_) += time; }

bool Pool::turn_is_over() const {
    return (settings_.time_limit && mining_time_ - turn_began_at_ >= *settings_.time_limit) ||
           (settings_.shares_limit && answered_shares() - turn_began_with_ >= *settings_.shares_limit);
}

void Pool::begin_turn() {
    turn_began_at_ = mining_time_;
    turn_began_with_ = answered_shares();
}

PoolState Pool::state() const {
    if (settings_.disabled) return PoolState::disabled;
    if (feeding_) return PoolState::mining;
    if (job_ || !needed_at_) return PoolState::standby;
    return session_ ? PoolState::connecting : PoolState::waiting_to_retry;
}

PoolStatus Pool::status(Time now) const {
    PoolStatus status;
    status.name = name();
    status.url = settings_.url.text();
    if (settings_.url.protocol == Protocol::stratum) status.user = settings_.user;
    status.algorithm = settings_.algorithm;
    status.state = state();
    if (job_) {
        status.job_id = job_->facts().id;
        status.height = job_->facts().height;
        status.difficulty = job_->facts().difficulty;
        status.network_difficulty = network_difficulty(*job_);
        status.extranonce2_size = static_cast<unsigned>(job_->extranonce2(0).size());
    }
    status.disconnects = disconnects_;
    status.mining_time = std::chrono::floor<seconds>(mining_time_);
    status.waiting_time = std::chrono::floor<seconds>(waiting_time_);
    scoreboard_.report(status, now);
    return status;
}

}  // namespace lodeminer::pool
