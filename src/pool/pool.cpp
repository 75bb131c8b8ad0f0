#include "pool/pool.hpp"

#include <utility>

#include "pool/reject_reasons.hpp"
#include "pool/retargeted_job.hpp"

namespace lodeminer::pool {

Pool::Pool(const Services& services, BlockCourier& courier, u64 id, PoolSettings settings)
    : settings_(std::move(settings)),
      context_{id, services.settings, settings_, services.transport, *this, services.log},
      jobs_(services.jobs),
      scoreboard_(services.settings, services.log, services.hash_rate, settings_.earlier.shares),
      courier_(courier),
      policy_(settings_),
      connection_(context_, scoreboard_, record_) {}

void Pool::update(PoolSettings settings) {
    const bool has_new_factor = settings.difficulty_multiplier != settings_.difficulty_multiplier;
    settings_ = std::move(settings);
    connection_.on_new_settings();
    if (has_new_factor) {
        reconnect();
        policy_ = SharePolicy{settings_};
    }
    if (!settings_.network_rate.max) rate_exceeded_ = false;
    if (job())
        check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job()),
                      difficulty_exceeded_);
}

void Pool::advance(Time now, bool in_background) {
    now_ = now;
    check_refused_blocks(in_background);
    connection_.advance(now, in_background);
    judge_payment();
}

// A node that has never taken a block has not worked, and stays refused.
void Pool::check_refused_blocks(bool in_background) {
    if (connection_.session() == nullptr || refused_blocks_ < limits::refused_blocks) return;
    if (scoreboard_.has_accepted()) refused_blocks_ = 0;
    connection_.refuse(fmt::format("it refused {} blocks in a row, so the algorithm (-a) is probably wrong",
                                   limits::refused_blocks),
                       scoreboard_.has_accepted(), now_, in_background);
}

void Pool::judge_payment() {
    const std::optional<std::chrono::minutes> suspension = record_.judge(now_);
    if (!suspension) return;
    context_.log.error("{} does not pay: {}; for {} minutes any other pool comes first", name(),
                       record_.trouble(), suspension->count());
    connection_.drop(now_);
    // Its verdicts may have misled the policy, or the pool may run another program by now.
    policy_ = SharePolicy{settings_};
}

void Pool::keep_connected(Time now) {
    now_ = now;
    if (!connection_.want(now)) return;
    policy_.on_connection();
    advance(now, false);
}

bool Pool::minable() const {
    return job() && !settings_.disabled && !difficulty_exceeded_ && !rate_exceeded_ &&
           jobs_.can_mine(settings_.algorithm);
}

Time Pool::suspended_until() const {
    if (!courier_.obstacle_at(&context_).empty()) return Time::max();
    return now_ < record_.suspended_until() ? record_.suspended_until() : Time{};
}

void Pool::start_feeding() {
    feeding_ = true;
    feed(Handover::replace);
}

void Pool::feed(Handover handover) {
    if (!feeding_ || !minable()) return;
    fed_target_ = policy_.target_for(*job());
    std::shared_ptr<const PoolJob> fed = job();
    if (fed_target_ != job()->facts().target) fed = std::make_shared<RetargetedJob>(job(), fed_target_);
    if (handover == Handover::enqueue) return jobs_.enqueue(std::move(fed));
    jobs_.replace(std::move(fed));
    scoreboard_.mining(*job());
}

void Pool::follow_policy() {
    if (const std::optional<double> factor = policy_.take_found_factor())
        context_.log.notice("{} counts difficulty with a factor of {}", name(), *factor);
    if (job() && policy_.target_for(*job()) != fed_target_) feed(Handover::replace);
}

void Pool::on_job(std::shared_ptr<const PoolJob> next, Handover handover) {
    const bool is_new_tip = !job() || job()->parent() != next->parent();
    connection_.on_job(std::move(next));
    record_.set_parent(job()->parent());
    check_ceiling("difficulty", settings_.network_difficulty, network_difficulty(*job()),
                  difficulty_exceeded_);
    feed(handover);
    courier_.on_job(&context_, *job(), is_new_tip, now_);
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
    claim.finder = share.finder;
    const bool is_live = claim.job->live();
    // A node may still want a block whose job ended with the session, and not with a newer job.
    if (!is_live && (job() || !claim.is_block())) {
        scoreboard_.stale();
        return true;
    }
    const u64 shares_this_turn = answered_shares() - turn_began_with_ + awaited_shares();
    if (is_live && settings_.shares_limit && shares_this_turn >= *settings_.shares_limit) return false;
    if (!policy_.admit(*claim.job, claim.solution.digest)) return true;

    claim.hashes = policy_.target_for(*claim.job).hashes_per_solution();
    const bool by_courier = claim.is_block() && courier_.deliver(&context_, claim, now);
    const bool must_wait = !by_courier && is_live && !connection_.session()->has_room_for_share();
    if (by_courier || (is_live && !must_wait && connection_.session()->submit(claim, now))) {
        scoreboard_.sent(claim);
        return true;
    }
    policy_.on_no_verdict();
    if (!must_wait) scoreboard_.stale();
    return !must_wait;
}

std::size_t Pool::awaited_shares() const {
    const Session* session = connection_.session();
    return courier_.awaited_blocks(&context_) + (session != nullptr ? session->awaited_shares() : 0);
}

void Pool::on_verdict(const Claim& claim, const Verdict& verdict) {
    scoreboard_.answered(claim, verdict, now_);
    if (verdict) {
        connection_.on_accepted_share();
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
    if (Session* session = connection_.session()) session->on_block_taken(parent);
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
    switch (connection_.state()) {
        case Connection::State::connecting: return PoolState::connecting;
        case Connection::State::waiting: return PoolState::waiting_to_retry;
        default: return PoolState::standby;
    }
}

std::string Pool::trouble() const {
    if (const std::string& failure = connection_.failures().latest; !failure.empty())
        return "no work from the pool: " + failure;
    if (job() && difficulty_exceeded_) return "the network's difficulty is above --max-diff";
    if (job() && rate_exceeded_) return "the network's hash rate is above --max-rate";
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
    if (job()) {
        status.job_id = job()->facts().id;
        status.height = job()->facts().height;
        status.difficulty = policy_.difficulty_for(*job());
        status.network_difficulty = network_difficulty(*job());
        const Target share = policy_.target_for(*job());
        const std::optional<Target> block = job()->network_target();
        status.hashes_per_share = easier(share, block.value_or(share)).hashes_per_solution();
        status.hashes_per_block = block.transform(&Target::hashes_per_solution).value_or(0);
        status.extranonce2_size = static_cast<unsigned>(job()->extranonce2(0).size());
    }
    status.disconnects = connection_.disconnects();
    status.mining_time = std::chrono::floor<std::chrono::seconds>(mining_time_);
    status.waiting_time = std::chrono::floor<std::chrono::seconds>(waiting_time_);
    scoreboard_.report(status, now);
    return status;
}

}  // namespace lodeminer::pool
