#include "app/miner/checkpoint.hpp"

#include "support/json.hpp"

namespace lodeminer::app {
namespace {

u64 count_in(const Json& json, std::string_view key) { return static_cast<u64>(json[key].integer()); }

std::optional<u64> count_if_any(const Json& json, std::string_view key) {
    return json[key].is_integer() ? std::optional{count_in(json, key)} : std::nullopt;
}

Json to_json(const GpuInfo& gpu) {
    return Json::object({{"index", gpu.index},
                         {"name", gpu.name},
                         {"uuid", gpu.uuid},
                         {"pci_address", gpu.pci_address},
                         {"pci_bus", gpu.pci_bus}});
}

GpuInfo gpu_from(const Json& json) {
    return {.index = static_cast<int>(json["index"].integer()),
            .name = json["name"].string(),
            .uuid = json["uuid"].string(),
            .pci_address = json["pci_address"].string(),
            .pci_bus = static_cast<int>(json["pci_bus"].integer())};
}

Json to_json(const Checkpoint::Worker& worker) {
    return Json::object({{"gpu", worker.gpu ? to_json(*worker.gpu) : Json{}},
                         {"faults", worker.faults.count},
                         {"strikes", worker.faults.strikes},
                         {"last_fault_time", worker.faults.last_time.count()},
                         {"last_fault_cause", worker.faults.last_cause},
                         {"hashes", worker.hashes},
                         {"solutions", worker.solutions},
                         {"wrong_results", worker.wrong_results},
                         {"right_results", worker.right_results},
                         {"batch_size", or_null(worker.batch_size)}});
}

Checkpoint::Worker worker_from(const Json& json) {
    return {json["gpu"].is_null() ? std::nullopt : std::optional{gpu_from(json["gpu"])},
            {count_in(json, "faults"), static_cast<unsigned>(json["strikes"].integer()),
             std::chrono::milliseconds{json["last_fault_time"].integer()}, json["last_fault_cause"].string()},
            count_in(json, "hashes"),
            count_in(json, "solutions"),
            count_in(json, "wrong_results"),
            count_in(json, "right_results"),
            count_if_any(json, "batch_size")};
}

// JSON has no infinity, which is the difficulty of an all-zero digest.
Json finite(double number) { return std::min(number, 1e300); }

Json to_json(const std::map<std::string, u64>& counts) {
    return Json::object({counts.begin(), counts.end()});
}

std::map<std::string, u64> counts_from(const Json& json) {
    std::map<std::string, u64> counts;
    for (const auto& [name, count] : json.members()) counts[name] = count.integer();
    return counts;
}

Json to_json(const ShareCounts& shares) {
    return Json::object({{"accepted", shares.accepted},
                         {"rejected", shares.rejected},
                         {"unanswered", shares.unanswered},
                         {"stale", shares.stale},
                         {"blocks", shares.blocks},
                         {"credited_hashes", finite(shares.credited_hashes)},
                         {"best_difficulty", finite(shares.best_difficulty)},
                         {"reject_reasons", to_json(shares.reject_reasons)},
                         {"accepted_from", to_json(shares.accepted_from)},
                         {"rejected_from", to_json(shares.rejected_from)}});
}

ShareCounts shares_from(const Json& json) {
    return {.accepted = count_in(json, "accepted"),
            .rejected = count_in(json, "rejected"),
            .unanswered = count_in(json, "unanswered"),
            .stale = count_in(json, "stale"),
            .blocks = count_in(json, "blocks"),
            .credited_hashes = json["credited_hashes"].number(),
            .best_difficulty = json["best_difficulty"].number(),
            .reject_reasons = counts_from(json["reject_reasons"]),
            .accepted_from = counts_from(json["accepted_from"]),
            .rejected_from = counts_from(json["rejected_from"])};
}

Json to_json(const PoolTotals& pool) {
    return Json::object({{"shares", to_json(pool.shares)}, {"disconnects", pool.disconnects}});
}

Json to_json(const monitor::History::Totals& point) {
    return Json::array({point.time.count(), point.hashes, finite(point.credited)});
}

Json array_of(const auto& items) {
    std::vector<Json> array;
    array.reserve(items.size());
    for (const auto& item : items) array.push_back(to_json(item));
    return Json::array(array);
}

}  // namespace

void FaultHistory::add(std::string cause, std::chrono::milliseconds now) {
    ++count;
    strikes = now - rejoins_at() > forgiven_after ? 1 : std::min(strikes + 1, max_strikes);
    last_time = now;
    last_cause = std::move(cause);
}

std::chrono::seconds FaultHistory::back_off() const {
    return strikes == max_strikes ? left_out_for : std::chrono::seconds{(1 << strikes) / 2};
}

Checkpoint Checkpoint::from_text(const std::string& text) {
    Checkpoint checkpoint;
    if (text.empty()) return checkpoint;
    const Json json = Json::parse(text);
    for (const Json& worker : json["workers"].items()) checkpoint.workers.push_back(worker_from(worker));
    for (const Json& pool : json["pools"].items())
        checkpoint.pools.push_back({shares_from(pool["shares"]), count_in(pool, "disconnects")});
    checkpoint.former_pools = shares_from(json["former_pools"]);
    using Seconds = monitor::History::Seconds;
    for (const Json& point : json["curve"].items())
        checkpoint.curve.points.push_back({Seconds{point[0].number()}, point[1].number(), point[2].number()});
    checkpoint.curve.step = Seconds{json["curve_step"].number()};
    checkpoint.earning_has_stopped = json["earning_has_stopped"].is_true();
    if (json["reloaded_config"].is_string()) checkpoint.reloaded_config = json["reloaded_config"].string();
    if (json["ordered_url"].is_string()) checkpoint.ordered_url = json["ordered_url"].string();
    checkpoint.ordered_pool = count_if_any(json, "ordered_pool");
    return checkpoint;
}

std::string Checkpoint::text() const {
    return Json::object({{"workers", array_of(workers)},
                         {"pools", array_of(pools)},
                         {"former_pools", to_json(former_pools)},
                         {"curve", array_of(curve.points)},
                         {"curve_step", curve.step.count()},
                         {"earning_has_stopped", earning_has_stopped},
                         {"reloaded_config", or_null(reloaded_config)},
                         {"ordered_url", or_null(ordered_url)},
                         {"ordered_pool", or_null(ordered_pool)}})
        .dump();
}

}  // namespace lodeminer::app
