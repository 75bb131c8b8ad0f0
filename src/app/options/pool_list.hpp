#pragma once

#include <functional>
#include <vector>

#include "algos/common/algorithm.hpp"
#include "app/options/logins.hpp"
#include "pool/settings.hpp"

namespace lodeminer::app {

// What the general options give to every pool that does not say otherwise, and a pool's own exceptions.
struct PoolTerms {
    const Algorithm* algorithm = nullptr;
    std::optional<std::chrono::seconds> scan_time;
    std::optional<std::chrono::seconds> time_limit;
    std::optional<u64> shares_limit;
    std::optional<double> max_difficulty;
    std::optional<double> max_rate;
    std::optional<double> resume_difficulty;
    std::optional<double> resume_rate;
    std::optional<double> difficulty_multiplier;
    std::optional<double> suggested_difficulty;
};

// Collects pools from options whose meaning depends on their order.
class PoolList {
public:
    struct Entry {
        pool::PoolSettings settings;  // but for the login
        PoolTerms terms;
    };

    // The options that follow come from a source that wins over the earlier ones.
    void begin_source();

    // A source's first pool displaces those of earlier sources.
    void add(std::string_view url);
    // Changes this source's latest pool. Before there is one it changes the first to come, and every pool of
    // earlier sources.
    void edit(const std::function<void(Entry&)>& change);
    Logins& logins() { return logins_; }

    std::size_t enabled_count() const;
    // Throws std::invalid_argument for a pool that is left without an algorithm, and as Logins::fill_in()
    // does.
    std::vector<pool::PoolSettings> resolve(const PoolTerms& general,
                                            std::vector<std::string>& warnings) const;

private:
    Entry first_;
    std::vector<Entry> entries_;
    Logins logins_;
    bool source_has_pool_ = false;
};

}  // namespace lodeminer::app
