#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "lodeminer/job.hpp"
#include "lodeminer/status.hpp"
#include "pool/clock.hpp"
#include "pool/settings.hpp"
#include "pool/share_queue.hpp"
#include "support/log.hpp"

namespace lodeminer::pool {

enum class Outcome {
    stopped,
    limit_reached,  // of time or shares
    unreachable,    // every pool has used up its retries
    refused,        // no pool can be mined with these settings; the log says why
};

struct ClientStatus {
    std::vector<PoolStatus> pools;
    std::size_t current = 0;
    ShareCounts former_pools = {};  // of those that a reload or set_url() has removed
};

// The main loop: keeps the best pool that works connected, hands its jobs to the devices and sends their
// shares back. All members but run() and obey_orders() may be called from any thread, before, during and
// after run(), and none of them waits for the network.
class Client {
public:
    // `pools` is in order of preference. `hash_rate` gives the rig's rate for the share lines, and is called
    // by run(). `jobs` is not touched outside run(). Throws as validate() does.
    Client(Settings settings, std::vector<PoolSettings> pools, JobSink& jobs, ShareQueue& shares, Log log,
           std::function<double()> hash_rate, Clock clock = std::chrono::steady_clock::now);
    ~Client();

    // Carries out the orders given so far, so that status() shows them. Only before run().
    void obey_orders();

    // Call once. Returns promptly after a stop request, in any state, with the work withdrawn.
    Outcome run(const std::stop_token& stop);

    ClientStatus status() const;

    // Makes a pool, by default the one after the current, the preferred one. False if there is no such pool
    // or it is disabled.
    bool switch_pool(std::optional<std::size_t> index = std::nullopt);
    // Adds a pool like the current one but for this URL and any credentials in it, and prefers it. Throws as
    // parse_url does.
    void set_url(std::string_view url, PoolTotals earlier = {});
    // Takes new settings and pools. A pool whose address, credentials and algorithm are unchanged keeps its
    // counts, and its connection unless that depends on what has changed. Throws as the constructor does, and
    // then changes nothing.
    void reload(Settings settings, std::vector<PoolSettings> pools);

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace lodeminer::pool
