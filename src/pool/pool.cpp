#include "pool/pool.hpp"

#include <utility>

#include "pool/http/getwork_session.hpp"
#include "pool/http/solo_session.hpp"
#include "pool/reject_reasons.hpp"
#include "pool/retargeted_job.hpp"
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

Pool::Pool(const Surroundings& surroundings, BlockCourier& courier, u64 id, PoolSettings settings)
    : settings_(std::move(settings)),
      context_{id, surroundings.settings, settings_, surroundings.transport, *this, surroundings.log},
      jobs_(surroundings.jobs),
      scoreboard_(surroundings.settings, surroundings.log, surroundings.hash_rate, settings_.earlier_shares),
      courier_(courier),
      policy_(settings_),
      backoff_(surroundings.settings.retry_pause) {}

void Pool::update(PoolSettings settings) {
    const bool has_new_factor = settings.difficulty_multiplier != settings_.difficulty_multiplier;
    settings_ = std::move(settings);
    backoff_.set_ceiling(context_.settings.retry_pause);
    if (has_new_factor) {
        reconnect();
        policy_ = SharePolicy{settings_};
    }
    if (!settings_.network_rate.max) rate_exceeded_ = false;
    if (job_)
        check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job_),
                      difficulty_exceeded_);
}

void Pool::reconnect() {
    close();
    retry_at_ = {};
}

void Pool::advance(Time now, bool in_background) {
    now_ = now;
    if (session_) advance_session(in_background);
    judge_payment();
}

void Pool::advance_session(bool in_background) {
    try {
        check_refused_blocks();
        session_->advance(now_);
        if (job_ && now_ - opened_ >= probation && record_.trouble().empty() &&
            !record_.latest_share_was_unpaid())
            backoff_.reset();
    } catch (const Refusal& refusal) {
        // A server that has worked may well work again, and nobody may be there to restart the miner.
        refused_ = !has_worked_;
        fail(fmt::format("Cannot mine on {}: {}", name(), refusal.what()), refusal.what(), in_background);
    } catch (const ConnectionError& error) {
        refused_ = false;
        if (!redirect_) lose_connection(error, in_background);
    }
    if (redirect_ && session_) follow_redirect();
}

// A node that has never taken a block has not worked, and stays refused.
void Pool::check_refused_blocks() {
    if (refused_blocks_ < limits::refused_blocks) return;
    has_worked_ = scoreboard_.has_accepted();
    if (has_worked_) refused_blocks_ = 0;
    throw Refusal(fmt::format("it refused {} blocks in a row, so the algorithm (-a) is probably wrong",
                              limits::refused_blocks));
}

void Pool::judge_payment() {
    const std::optional<std::chrono::minutes> suspension = record_.judge(now_);
    if (!suspension) return;
    context_.log.error("{} does not pay: {}; for {} minutes any other pool comes first", name(),
                       record_.trouble(), suspension->count());
    if (session_) {
        ++disconnects_;
        close();
        retry_at_ = now_ + backoff_.next_pause();
    }
    // Its verdicts may have misled the policy, or the pool may run another program by now.
    policy_ = SharePolicy{settings_};
}

void Pool::keep_connected(Time now) {
    now_ = now;
    needed_at_ = now;
    if (session_ || now < retry_at_) return;
    opened_ = now;
    try {
        session_ = open_session();
    } catch (const ConnectionError& error) {
        lose_connection(error, false);
    }
    advance(now, false);
}

std::unique_ptr<Session> Pool::open_session() {
    const Redirect way = std::exchange(redirect_, std::nullopt).value_or(Redirect{settings_.url});
    address_ = way.url;
    if (backoff_.setbacks() == 0) context_.log.info("Starting on {}", address_.shown());
    policy_.on_connection();
    if (address_.protocol == Protocol::stratum) {
        return std::make_unique<StratumSession>(context_, address_, way.subscription_id,
                                                takes_extranonce_subscribe_, now_);
    }
    if (mines_solo(context_.settings)) return std::make_unique<SoloSession>(context_);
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
    failure_.clear();
}

void Pool::follow_redirect() {
    // One redirect costs no time; a string of them is a string of failures.
    const bool repeated = backoff_.setbacks() > 0;
    const Duration pause = backoff_.next_pause();
    retry_at_ = now_ + std::max(redirect_->wait, repeated ? pause : Duration{});
    context_.log.notice("Server requested reconnection to {}", context_.quote(redirect_->url.text()));
    close();
}

void Pool::lose_connection(const ConnectionError& error, bool in_background) {
    // So that a pool which hangs up on every share is found out. A cut cable must not count for more.
    if (session_ && session_->awaited_shares() > 0) record_.unanswered();
    std::string cause = error.what();
    if (!has_worked_ && dynamic_cast<const NoValidAnswer*>(&error) != nullptr)
        cause += fmt::format("; {}", likely_mix_up(address_));
    const std::string message =
        fmt::format("{} connection {}: {} ({})", address_.protocol == Protocol::stratum ? "Stratum" : "HTTP",
                    job_ ? "interrupted" : "failed", cause, name());
    fail(message, std::move(cause), in_background);
}

void Pool::fail(std::string_view message, std::string cause, bool in_background) {
    failure_ = std::move(cause);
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
    if (session_) scoreboard_.unanswered(session_->awaited_shares());
    session_.reset();
    job_.reset();
}

bool Pool::minable() const {
    return job_ && !settings_.disabled && !difficulty_exceeded_ && !rate_exceeded_ &&
           jobs_.can_mine(settings_.algorithm);
}

Time Pool::suspended_until() const {
    if (!courier_.obstacle_at(&context_).empty()) return Time::max();
    return now_ < record_.suspended_until() ? record_.suspended_until() : Time{};
}

bool Pool::starting(Time now) const {
    return session_ && !job_ && backoff_.setbacks() == 0 && now - opened_ < head_start;
}

bool Pool::out_of_retries() const {
    return context_.settings.retries && failed_attempts_ > *context_.settings.retries;
}

void Pool::start_feeding() {
    feeding_ = true;
    feed(Handover::replace);
}

void Pool::feed(Handover handover) {
    if (!feeding_ || !minable()) return;
    fed_target_ = policy_.target_for(*job_);
    std::shared_ptr<const PoolJob> job = job_;
    if (fed_target_ != job_->facts().target) job = std::make_shared<RetargetedJob>(job_, fed_target_);
    if (handover == Handover::enqueue) return jobs_.enqueue(std::move(job));
    jobs_.replace(std::move(job));
    scoreboard_.mining(*job_);
}

void Pool::follow_policy() {
    if (const std::optional<double> factor = policy_.take_found_factor())
        context_.log.notice("{} counts difficulty with a factor of {}", name(), *factor);
    if (job_ && policy_.target_for(*job_) != fed_target_) feed(Handover::replace);
}

void Pool::on_job(std::shared_ptr<const PoolJob> job, Handover handover) {
    const bool is_new_tip = !job_ || job_->parent() != job->parent();
    job_ = std::move(job);
    has_worked_ = true;
    failed_attempts_ = 0;
    refused_ = false;
    failure_.clear();
    record_.set_parent(job_->parent());
    check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job_),
                  difficulty_exceeded_);
    feed(handover);
    courier_.on_job(&context_, *job_, is_new_tip, now_);
}

void Pool::on_difficulty(const ShareDifficulty& asked) {
    policy_.on_difficulty(asked);
    follow_policy();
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
    Claim claim{RetargetedJob::issued_for(share), share.puzzle_index, share.solution, now};
    const bool is_live = claim.job->live();
    // A node may still want a block whose job ended with the session, and not with a newer job.
    if (!is_live && (job_ || !claim.is_block())) {
        scoreboard_.stale();
        return true;
    }
    const u64 shares_this_turn = answered_shares() - turn_began_with_ + awaited_shares();
    if (is_live && settings_.shares_limit && shares_this_turn >= *settings_.shares_limit) return false;
    if (!policy_.admit(*claim.job, claim.solution.digest)) return true;

    claim.hashes = policy_.target_for(*claim.job).hashes_per_solution();
    const bool by_courier = claim.is_block() && courier_.deliver(&context_, claim, now);
    const bool must_wait = !by_courier && is_live && !session_->has_room_for_share();
    if (by_courier || (is_live && !must_wait && session_->submit(claim, now))) {
        scoreboard_.sent(claim);
        return true;
    }
    policy_.on_no_verdict();
    if (!must_wait) scoreboard_.stale();
    return !must_wait;
}

std::size_t Pool::awaited_shares() const {
    return courier_.awaited_blocks(&context_) + (session_ ? session_->awaited_shares() : 0);
}

void Pool::on_verdict(const Claim& claim, const Verdict& verdict) {
    scoreboard_.answered(claim, verdict, now_);
    if (verdict) {
        backoff_.reset();
        refused_blocks_ = 0;
        if (!claim.overdue || claim.is_block()) record_.accepted(claim.is_block());
    } else {
        if (is_solo_node(context_.settings, settings_) && !means_stale(verdict.error())) ++refused_blocks_;
        if (!claim.overdue) record_.rejected(claim.job->parent(), verdict.error(), now_);
    }
    policy_.on_verdict(*claim.job, claim.solution.digest, verdict);
    follow_policy();
}

void Pool::on_unanswered() {
    if (!record_.latest_share_was_unpaid()) context_.log.warning("{} did not answer a share", name());
    scoreboard_.unanswered();
    record_.unanswered();
    policy_.on_no_verdict();
}

void Pool::on_block_taken(const Digest& parent) {
    if (session_) session_->on_block_taken(parent);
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

std::string Pool::trouble() const {
    if (!failure_.empty()) return "no work from the pool: " + failure_;
    if (job_ && difficulty_exceeded_) return "the network's difficulty is above --max-diff";
    if (job_ && rate_exceeded_) return "the network's hash rate is above --max-rate";
    if (!jobs_.can_mine(settings_.algorithm)) return "no card has the memory for " + settings_.algorithm;
    if (const std::string obstacle = courier_.obstacle_at(&context_); !obstacle.empty())
        return "our block is not taken: " + obstacle;
    return record_.trouble();
}

PoolStatus Pool::status(Time now) const {
    PoolStatus status;
    status.name = name();
    status.url = settings_.url.shown();
    if (settings_.url.protocol == Protocol::stratum) status.user = settings_.user;
    status.algorithm = settings_.algorithm;
    status.state = state();
    status.trouble = trouble();
    if (job_) {
        status.job_id = job_->facts().id;
        status.height = job_->facts().height;
        status.difficulty = policy_.difficulty_for(*job_);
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
