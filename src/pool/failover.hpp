#pragma once

#include <memory>
#include <vector>

#include "pool/client.hpp"
#include "pool/pool.hpp"

namespace lodeminer::pool {

// Chooses among the pools. They rank in the order of the list, going round from the preferred one. Suspended
// pools come last, in the order in which their suspensions end. The best that can be mined feeds the devices;
// those above it are probed, and those below it are left alone.
class Failover {
public:
    // At least one pool is enabled.
    Failover(const Services& services, std::vector<PoolSettings> pools);

    // Gives an outcome when the run is over.
    std::optional<Outcome> advance(Time now);
    // Call it when the run is over.
    void finish() { courier_.finish(); }
    // False if the share has to wait.
    bool offer(const Share& share, Time now);

    // Each does what Client's member of the same name describes. `index` is ignored if it names no enabled
    // pool.
    void switch_pool(std::optional<std::size_t> index);
    void set_url(const ParsedUrl& url, const PoolTotals& earlier);
    // `before` is what the settings in the services were until now.
    void reload(const Settings& before, std::vector<PoolSettings> pools);

    ClientStatus status(Time now) const;

private:
    enum class Devices { not_started, fed, paused };

    // The enabled pools, going round the list from `first`.
    std::vector<Pool*> listed_from(std::size_t first) const;
    std::vector<Pool*> ranked() const;
    void replace_pools(std::vector<PoolSettings> pools);
    std::size_t index_of(const Pool& pool) const;
    std::unique_ptr<Pool> reuse_or_make(PoolSettings settings);
    void prefer(Pool& pool);
    void choose_feeder();
    void start_feeding(Pool& pool);
    void tend_connections(Time now);
    bool limit_ends_run();
    std::optional<Outcome> give_up() const;
    u64 answered_shares() const;

    Services services_;
    BlockCourier courier_;
    std::vector<std::unique_ptr<Pool>> pools_;
    u64 next_id_ = 0;
    std::optional<u64> url_pool_id_;  // the pool that set_url() added
    std::size_t preferred_ = 0;
    std::size_t current_ = 0;  // feeds the devices, or did so last
    Pool* feeder_ = nullptr;
    Devices devices_ = Devices::not_started;
    ShareCounts former_pools_;
    std::optional<Time> last_advance_;
};

}  // namespace lodeminer::pool
