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
                         {"strikes", worker.faults.strikes()},
                         {"last_fault", worker.faults.last_fault().count()},
                         {"hashes", worker.hashes},
                         {"solutions", worker.solutions},
                         {"wrong_results", worker.wrong_results},
                         {"right_results", worker.right_results},
                         {"batch_size", or_null(worker.batch_size)}});
}

Checkpoint::Worker worker_from(const Json& json) {
    return {json["gpu"].is_null() ? std::nullopt : std::optional{gpu_from(json["gpu"])},
            {static_cast<unsigned>(json["strikes"].integer()),
             std::chrono::milliseconds{json["last_fault"].integer()}},
            count_in(json, "hashes"),
            count_in(json, "solutions"),
            count_in(json, "wrong_results"),
            count_in(json, "right_results"),
            count_if_any(json, "batch_size")};
}

// JSON has no infinity, which is the difficulty of an all-zero digest.
Json finite(double number) { return std::min(number, 1e300); }

Json to_json(const ShareCounts& shares) {
    return Json::object(
        {{"accepted", shares.accepted},
         {"rejected", shares.rejected},
         {"unanswered", shares.unanswered},
         {"stale", shares.stale},
         {"blocks", shares.blocks},
         {"credited_hashes", finite(shares.credited_hashes)},
         {"best_difficulty", finite(shares.best_difficulty)},
         {"reject_reasons", Json::object({shares.reject_reasons.begin(), shares.reject_reasons.end()})}});
}

ShareCounts shares_from(const Json& json) {
    ShareCounts shares{.accepted = count_in(json, "accepted"),
                       .rejected = count_in(json, "rejected"),
                       .unanswered = count_in(json, "unanswered"),
                       .stale = count_in(json, "stale"),
                       .blocks = count_in(json, "blocks"),
                       .credited_hashes = json["credited_hashes"].number(),
                       .best_difficulty = json["best_difficulty"].number()};
    for (const auto& [reason, count] : json["reject_reasons"].members())
        shares.reject_reasons[reason] = count.integer();
    return shares;
}

template <class Item>
Json array_of(const std::vector<Item>& items) {
    std::vector<Json> array;
    array.reserve(items.size());
    for (const Item& item : items) array.push_back(to_json(item));
    return Json::array(array);
}

}  // namespace

void FaultHistory::add_fault(std::chrono::milliseconds now) {
    strikes_ = now - last_fault_ > forgiven_after ? 1 : strikes_ + 1;
    last_fault_ = now;
}

std::chrono::seconds FaultHistory::back_off() const { return std::chrono::seconds{(1 << strikes_) / 2}; }

Checkpoint Checkpoint::from_text(const std::string& text) {
    Checkpoint checkpoint;
    if (text.empty()) return checkpoint;
    const Json json = Json::parse(text);
    for (const Json& worker : json["workers"].items()) checkpoint.workers.push_back(worker_from(worker));
    for (const Json& pool : json["pools"].items()) checkpoint.pools.push_back(shares_from(pool));
    if (json["reloaded_config"].is_string()) checkpoint.reloaded_config = json["reloaded_config"].string();
    if (json["ordered_url"].is_string()) checkpoint.ordered_url = json["ordered_url"].string();
    checkpoint.ordered_pool = count_if_any(json, "ordered_pool");
    return checkpoint;
}

std::string Checkpoint::text() const {
    return Json::object({{"workers", array_of(workers)},
                         {"pools", array_of(pools)},
                         {"reloaded_config", or_null(reloaded_config)},
                         {"ordered_url", or_null(ordered_url)},
                         {"ordered_pool", or_null(ordered_pool)}})
        .dump();
}

}  // namespace lodeminer::app
