#include "monitor/status_json.hpp"

#include <cmath>

#include "monitor/health.hpp"
#include "support/version.hpp"

namespace lodeminer::monitor {
namespace {

Json shares_json(const ShareCounts& shares) {
    const Json::Members reasons{shares.reject_reasons.begin(), shares.reject_reasons.end()};
    return Json::object({{"accepted", shares.accepted},
                         {"rejected", shares.rejected},
                         {"unanswered", shares.unanswered},
                         {"stale", shares.stale},
                         {"blocks", shares.blocks},
                         {"best_difficulty", shares.best_difficulty},
                         {"reject_reasons", Json::object(reasons)}});
}

Json text_or_null(const std::string& text) { return text.empty() ? Json{} : Json{text}; }

Json names_json(const std::vector<std::string_view>& names) {
    return Json::array({names.begin(), names.end()});
}

Json card_json(const Card& card) {
    const std::optional<GpuInfo>& gpu = card.work.gpu;
    return Json::object(
        {{"index", gpu ? Json{gpu->index} : Json{}},
         {"name", card.name()},
         {"uuid", gpu ? Json{gpu->uuid} : Json{}},
         {"pci_address", gpu ? Json{gpu->pci_address} : Json{}},
         {"pci_bus", gpu ? Json{gpu->pci_bus} : Json{}},
         {"state", name_of(card.work.state)},
         {"trouble", text_or_null(card.work.trouble)},
         {"hash_rate", card.work.hash_rate},
         {"hashes", card.work.hashes},
         {"solutions", card.work.solutions},
         {"accepted", card.work.accepted},
         {"rejected", card.work.rejected},
         {"wrong_results", card.work.wrong_results},
         {"right_results", card.work.right_results},
         {"error_rate", card.work.error_rate()},
         {"faults", card.work.faults},
         {"last_fault", text_or_null(card.work.last_fault)},
         {"seconds_since_fault", card.work.faults > 0 ? Json{card.work.since_last_fault.count()} : Json{}},
         {"throttled_by", or_null(card.reading.throttled_by.transform(names_json))},
         {"celsius", or_null(card.reading.celsius)},
         {"fan_percent", or_null(card.reading.fan_percent)},
         {"watts", or_null(card.reading.watts)},
         {"limit_watts", or_null(card.reading.limit_watts)},
         {"core_mhz", or_null(card.reading.core_mhz)},
         {"memory_mhz", or_null(card.reading.memory_mhz)},
         {"hashes_per_joule", or_null(card.efficiency())}});
}

Json pool_json(const PoolStatus& pool) {
    return Json::object(
        {{"name", pool.name},
         {"url", pool.url},
         {"user", pool.user},
         {"algorithm", pool.algorithm},
         {"state", name_of(pool.state)},
         {"trouble", text_or_null(pool.trouble)},
         {"height", or_null(pool.height)},
         {"difficulty", pool.difficulty},
         {"network_difficulty", pool.network_difficulty},
         {"disconnects", pool.disconnects},
         {"round_trip_ms", pool.last_round_trip.count()},
         {"seconds_since_share", pool.since_last_share ? Json{pool.since_last_share->count()} : Json{}},
         {"shares", shares_json(pool.shares)}});
}

Json point_json(const ChartPoint& point) {
    return Json::object({{"age_seconds", std::round(point.age_seconds * 1000) / 1000},
                         {"hash_rate", std::round(point.hash_rate)},
                         {"credited_rate", std::round(point.credited_rate)}});
}

template <class Item>
Json array_of(const std::vector<Item>& items, Json (*convert)(const Item&)) {
    std::vector<Json> converted;
    converted.reserve(items.size());
    for (const Item& item : items) converted.push_back(convert(item));
    return Json::array(converted);
}

}  // namespace

Json status_json(const Snapshot& snapshot) {
    const RigStatus& rig = snapshot.rig;
    const Health health = health_of(snapshot);
    return Json::object({{"version", version()},
                         {"time", snapshot.unix_time},
                         {"uptime_seconds", rig.uptime.count()},
                         {"restarts", rig.restarts},
                         {"algorithm", rig.algorithm},
                         {"earning", health.earning},
                         {"health", health.summary},
                         {"hash_rate", total_rate(rig)},
                         {"credited_rate", snapshot.credited_rate()},
                         {"seconds_per_share", or_null(snapshot.seconds_per_share())},
                         {"seconds_per_block", or_null(snapshot.seconds_per_block())},
                         {"watts", or_null(snapshot.watts())},
                         {"hashes_per_joule", or_null(hashes_per_joule(total_rate(rig), snapshot.watts()))},
                         {"shares", shares_json(rig.total_shares())},
                         {"cards", array_of(snapshot.cards, card_json)},
                         {"current_pool", rig.pools.empty() ? Json{} : Json{rig.current_pool}},
                         {"pools", array_of(rig.pools, pool_json)},
                         {"history", array_of(snapshot.history.chart(), point_json)}});
}

}  // namespace lodeminer::monitor
