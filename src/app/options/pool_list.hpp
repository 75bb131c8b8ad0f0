#pragma once

#include <functional>
#include <vector>

#include "algos/algorithm.hpp"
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
};

// Collects pools from options whose meaning depends on their order.
class PoolList {
public:
    struct Entry {
        pool::PoolSettings settings;
        PoolTerms terms;
        bool password_withheld = false;
    };

    // The options that follow come from a source that wins over the earlier ones.
    void begin_source() { source_has_pool_ = false; }

    // A pool inherits the user and, if it may, the password of the one before it. A source's first pool
    // displaces those of earlier sources.
    void add(std::string_view url);
    // Changes this source's latest pool. Before there is one it changes the first to come, and every pool of
    // earlier sources.
    void edit(const std::function<void(Entry&)>& change);

    std::size_t enabled_count() const;
    // The pools that could not inherit a password, and were given none of their own.
    std::vector<pool::Url> left_without_password() const;
    // Throws std::invalid_argument for a pool that is left without an algorithm.
    std::vector<pool::PoolSettings> resolve(const PoolTerms& general) const;

private:
    Entry first_;
    std::vector<Entry> entries_;
    bool source_has_pool_ = false;
};

}  // namespace lodeminer::app
