#include "app/options/pool_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace lodeminer::app {
namespace {

template <class Value>
Value either(const Value& own, const Value& general) {
    return own ? own : general;
}

pool::PoolSettings resolved(const PoolList::Entry& entry, const PoolTerms& general) {
    const PoolTerms& own = entry.terms;
    pool::PoolSettings pool = entry.settings;
    const Algorithm* algorithm = either(own.algorithm, general.algorithm);
    if (algorithm == nullptr) {
        throw std::invalid_argument(
            fmt::format("no algorithm for {}: name one with -a; see --list-algos", pool.url.shown()));
    }
    pool.algorithm = algorithm->name;
    pool.conventions = algorithm->conventions;
    pool.difficulty_multiplier = either(own.difficulty_multiplier, general.difficulty_multiplier);
    pool.suggested_difficulty = either(own.suggested_difficulty, general.suggested_difficulty);
    pool.scan_time = either(own.scan_time, general.scan_time).value_or(pool.scan_time);
    pool.time_limit = either(own.time_limit, general.time_limit);
    pool.shares_limit = either(own.shares_limit, general.shares_limit);
    pool.network_difficulty = {either(own.max_difficulty, general.max_difficulty), general.resume_difficulty};
    pool.network_rate = {either(own.max_rate, general.max_rate), general.resume_rate};
    return pool;
}

}  // namespace

void PoolList::begin_source() {
    source_has_pool_ = false;
    logins_.begin_source();
}

void PoolList::add(std::string_view url) {
    const pool::ParsedUrl parsed = pool::parse_url(url);
    if (!std::exchange(source_has_pool_, true)) entries_.clear();
    entries_.push_back(entries_.empty() ? first_ : Entry{});
    entries_.back().settings.url = parsed.url;
    logins_.add_pool(parsed);
}

void PoolList::edit(const std::function<void(Entry&)>& change) {
    if (source_has_pool_) {
        change(entries_.back());
    } else {
        change(first_);
        std::ranges::for_each(entries_, change);
    }
}

std::size_t PoolList::enabled_count() const {
    return std::ranges::count_if(entries_, [](const Entry& entry) { return !entry.settings.disabled; });
}

std::vector<pool::PoolSettings> PoolList::resolve(const PoolTerms& general,
                                                  std::vector<std::string>& warnings) const {
    std::vector<pool::PoolSettings> pools;
    pools.reserve(entries_.size());
    for (const Entry& entry : entries_) pools.push_back(resolved(entry, general));
    logins_.fill_in(pools, warnings);
    return pools;
}

}  // namespace lodeminer::app
