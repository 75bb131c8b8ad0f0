#include "pool/failover.hpp"

#include <tuple>
#include <utility>

namespace lodeminer::pool {
namespace {

bool same_account(const PoolSettings& left, const PoolSettings& right) {
    const auto account = [](const PoolSettings& pool) {
        return std::tie(pool.url, pool.user, pool.password, pool.cookie_file, pool.algorithm);
    };
    return account(left) == account(right);
}

}  // namespace

Failover::Failover(const Services& services, std::vector<PoolSettings> pools)
    : services_(services), courier_(services.settings, services.log) {
    replace_pools(std::move(pools));
}

std::optional<Outcome> Failover::advance(Time now) {
    pools_[current_]->spend(now - std::exchange(last_advance_, now).value_or(now));
    for (const auto& pool : pools_) pool->advance(now, feeder_ != nullptr && feeder_ != pool.get());
    courier_.advance(now);
    if (limit_ends_run()) return Outcome::limit_reached;
    choose_feeder();
    tend_connections(now);
    return give_up();
}

std::vector<Pool*> Failover::listed_from(std::size_t first) const {
    std::vector<Pool*> enabled;
    for (std::size_t i = 0; i < pools_.size(); ++i) {
        Pool* pool = pools_[(first + i) % pools_.size()].get();
        if (!pool->settings().disabled) enabled.push_back(pool);
    }
    return enabled;
}

std::vector<Pool*> Failover::ranked() const {
    std::vector<Pool*> pools = listed_from(preferred_);
    std::ranges::stable_sort(pools, {}, &Pool::suspended_until);
    return pools;
}

std::size_t Failover::index_of(const Pool& pool) const {
    return std::ranges::find(pools_, pool.id(), &Pool::id) - pools_.begin();
}

void Failover::choose_feeder() {
    const std::vector<Pool*> pools = ranked();
    const auto found = std::ranges::find_if(pools, &Pool::minable);
    Pool* best = found != pools.end() ? *found : nullptr;
    if (feeder_ != nullptr && feeder_ != best) feeder_->stop_feeding();
    if (std::exchange(feeder_, best) != best && best != nullptr) start_feeding(*best);
    if (best == nullptr && devices_ == Devices::fed) {
        devices_ = Devices::paused;
        services_.jobs.withdraw();
        services_.log.warning("No live work: mining is paused until a pool sends a job");
    }
}

void Failover::start_feeding(Pool& pool) {
    if (std::exchange(current_, index_of(pool)) != index_of(pool)) {
        const bool stratum = pool.settings().url.protocol == Protocol::stratum;
        services_.log.notice("Switch to {} pool {}: {}", stratum ? "stratum" : "HTTP", current_, pool.name());
    } else if (devices_ == Devices::paused) {
        services_.log.notice("Mining resumes on {}", pool.name());
    }
    devices_ = Devices::fed;
    pool.start_feeding();
}

void Failover::tend_connections(Time now) {
    bool covered = false;
    for (Pool* pool : ranked()) {
        if (covered && pool != feeder_) {
            pool->stand_by(now);
        } else {
            pool->keep_connected(now);
            covered = covered || pool->minable() || pool->starting(now);
        }
    }
    for (const auto& pool : pools_) {
        if (pool->settings().disabled) pool->stand_by(now);
    }
}

bool Failover::limit_ends_run() {
    const std::optional<u64> shares_limit = services_.settings.shares_limit;
    if (shares_limit && answered_shares() >= *shares_limit) {
        services_.log.notice("Shares limit of {} reached", *shares_limit);
        return true;
    }
    Pool& current = *pools_[current_];
    if (!current.turn_is_over()) return false;
    services_.log.notice("The time or shares limit of {} is reached", current.name());
    Pool& next = *listed_from(current_ + 1).front();
    current.begin_turn();
    prefer(next);
    return &next == &current;
}

std::optional<Outcome> Failover::give_up() const {
    const std::vector<Pool*> pools = ranked();
    if (std::ranges::all_of(pools, &Pool::refused)) return Outcome::refused;
    if (!std::ranges::all_of(pools, [](Pool* pool) { return pool->refused() || pool->out_of_retries(); })) {
        return std::nullopt;
    }
    services_.log.error("Giving up: no pool can be reached, and the retries (-r) are used up");
    return Outcome::unreachable;
}

u64 Failover::answered_shares() const {
    u64 total = former_pools_.accepted + former_pools_.rejected;
    for (const auto& pool : pools_) total += pool->answered_shares();
    return total;
}

bool Failover::offer(const Share& share, Time now) {
    const auto owner = std::ranges::find(pools_, job_of(share).pool_id(), &Pool::id);
    if (owner == pools_.end()) return true;
    if (const std::optional<u64> limit = services_.settings.shares_limit; limit && job_of(share).live()) {
        if (answered_shares() + (*owner)->awaited_shares() >= *limit) return false;
    }
    return (*owner)->offer(share, now);
}

void Failover::prefer(Pool& pool) {
    preferred_ = index_of(pool);
    pool.begin_turn();
}

void Failover::switch_pool(std::optional<std::size_t> index) {
    if (!index) {
        prefer(*listed_from(current_ + 1).front());
    } else if (*index < pools_.size() && !pools_[*index]->settings().disabled) {
        prefer(*pools_[*index]);
    }
    // The user's order outranks our judgement, until the pool fails again.
    pools_[preferred_]->lift_suspension();
}

void Failover::set_url(const ParsedUrl& url, const PoolTotals& earlier) {
    PoolSettings added = pools_[current_]->settings();
    const Url given_for = added.password_given_for.value_or(added.url);
    added.password_given_for = url.password ? std::nullopt : std::optional{given_for};
    if (!may_share_password(added.password, given_for, url.url)) added.password.clear();
    if (added.url.protocol == Protocol::http && !is_safe_redirect(added.url, url.url)) {
        added.user.clear();
        added.cookie_file.clear();
    }
    added.name.clear();
    added.disabled = false;
    added.earlier = earlier;
    added.url = url.url;
    added.user = url.user.value_or(added.user);
    added.password = url.password.value_or(added.password);

    std::vector<PoolSettings> pools;
    for (const auto& pool : pools_) {
        if (pool->id() != url_pool_id_) pools.push_back(pool->settings());
    }
    pools.push_back(std::move(added));
    replace_pools(std::move(pools));
    url_pool_id_ = pools_.back()->id();
    prefer(*pools_.back());
}

std::unique_ptr<Pool> Failover::reuse_or_make(PoolSettings settings) {
    const auto known = std::ranges::find_if(
        pools_, [&](const auto& pool) { return same_account(pool->settings(), settings); });
    if (known == pools_.end())
        return std::make_unique<Pool>(services_, courier_, next_id_++, std::move(settings));
    std::unique_ptr<Pool> pool = std::move(*known);
    pools_.erase(known);
    pool->update(std::move(settings));
    return pool;
}

void Failover::replace_pools(std::vector<PoolSettings> pools) {
    std::vector<std::unique_ptr<Pool>> kept;
    kept.reserve(pools.size());
    for (PoolSettings& settings : pools) kept.push_back(reuse_or_make(std::move(settings)));
    for (const auto& removed : pools_) {
        former_pools_ += removed->shares();
        if (removed.get() == feeder_) feeder_ = nullptr;
    }
    std::vector<BlockCourier::Server> servers;
    servers.reserve(kept.size());
    for (const auto& pool : kept) servers.push_back(&pool->context());
    courier_.set_servers(std::move(servers));
    pools_ = std::move(kept);
    url_pool_id_.reset();
    preferred_ = index_of(*listed_from(0).front());
    current_ = feeder_ != nullptr ? index_of(*feeder_) : preferred_;
}

void Failover::reload(const Settings& before, std::vector<PoolSettings> pools) {
    replace_pools(std::move(pools));
    const auto payout = [](const Settings& settings) {
        return std::tie(settings.coinbase_address, settings.coinbase_signature, settings.getblocktemplate);
    };
    const bool has_new_route = services_.settings.transport != before.transport;
    const bool has_new_payout = payout(services_.settings) != payout(before);
    for (const auto& pool : pools_) {
        if (has_new_route || (has_new_payout && pool->settings().url.protocol == Protocol::http))
            pool->reconnect();
    }
}

ClientStatus Failover::status(Time now) const {
    ClientStatus status{{}, current_, former_pools_};
    for (const auto& pool : pools_) status.pools.push_back(pool->status(now));
    return status;
}

}  // namespace lodeminer::pool
