#include "app/miner/demo.hpp"

#include "support/rate.hpp"

namespace lodeminer::app {

Demo::Demo(Settings& settings, Log log)
    : log_(std::move(log)),
      algorithm_(settings.algorithm != nullptr ? *settings.algorithm : *find_algorithm("skein")),
      pool_({.hash = [this](const Header& header) { return algorithm_.hash(header).digest; },
             .conventions = algorithm_.conventions,
             .expected_hash_rate = settings.devices.cpu ? 1e6 : demo::PoolOptions{}.expected_hash_rate}) {
    settings.pools = {{.name = "demo",
                       .url = pool::parse_url(pool_.url()).url,
                       .user = "demo",
                       .algorithm = std::string{algorithm_.name},
                       .conventions = algorithm_.conventions,
                       .difficulty_multiplier = 1}};
    settings.client.transport = {};
    settings.time_limit = settings.time_limit.value_or(std::chrono::seconds{20});
    if (!settings.monitor.http) settings.monitor.http = {.port = monitor::default_http_port};
    log_.notice(
        "Demo: mining {} for {} seconds against a built-in pool. It earns nothing, and nothing leaves this "
        "machine.",
        algorithm_.name, settings.time_limit->count());
}

ExitCode Demo::conclude(const RigStatus& rig, double hash_rate) const {
    const ShareCounts& shares = rig.pools.front().shares;
    const demo::PoolCounts counts = pool_.counts();
    log_.notice("Demo summary: {} at {}, {} accepted, {} rejected", algorithm_.name, format_rate(hash_rate),
                shares.accepted, shares.rejected);
    if (shares.accepted == 0 || counts.rejected() > counts.stale) {
        log_.error("Demo FAILED: {}",
                   shares.accepted == 0 ? "no share was accepted" : "the pool found invalid shares");
        return ExitCode::gpu_failure;
    }
    log_.notice("To mine for real: lodeminer -a {} -o stratum+tcp://HOST:PORT -u USER -p PASSWORD",
                algorithm_.name);
    return ExitCode::success;
}

}  // namespace lodeminer::app
