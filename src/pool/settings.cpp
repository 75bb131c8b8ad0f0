#include "pool/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "pool/http/block_template.hpp"

namespace lodeminer::pool {
namespace {

void require(bool condition, const std::string& complaint) {
    if (!condition) throw std::invalid_argument(complaint);
}

void require_file(std::string_view what, const std::filesystem::path& path) {
    std::error_code error;
    require(std::filesystem::is_regular_file(path, error) && std::ifstream{path}.good(),
            fmt::format("cannot read the {} {}", what, path.string()));
}

void validate(const TransportSettings& settings) {
    if (!settings.proxy.empty()) parse_proxy(settings.proxy);
    if (!settings.certificate_file.empty()) require_file("certificate file", settings.certificate_file);
    if (!settings.pinned_key.empty() && !settings.pinned_key.starts_with("sha256//")) {
        require_file("pinned key, which is neither sha256//BASE64 nor a file:", settings.pinned_key);
    }
}

void validate(const Ceiling& ceiling, std::string_view name) {
    require(!ceiling.max || ceiling.resume <= ceiling.max,
            fmt::format("--resume-{0} must not be above --max-{0}", name));
}

void validate(const Settings& settings, const PoolSettings& pool) {
    require(pool.url.protocol != Protocol::http || settings.getwork || mines_solo(settings),
            fmt::format("{}: with --no-getwork, mining needs --coinbase-addr and getblocktemplate",
                        pool.url.shown()));
    const double multiplier = pool.difficulty_multiplier.value_or(1);
    require(multiplier >= 1e-30 && multiplier <= 1e30, "the difficulty factor must be from 1e-30 to 1e30");
    validate(pool.network_difficulty, "diff");
    validate(pool.network_rate, "rate");
}

}  // namespace

void validate(const Settings& settings, const std::vector<PoolSettings>& pools) {
    require(!std::ranges::all_of(pools, &PoolSettings::disabled), "no pool is enabled");
    require(settings.timeout.count() > 0, "the timeout must be at least one second");
    require(settings.coinbase_signature.size() <= max_signature_size,
            fmt::format("--coinbase-sig has room for {} bytes", max_signature_size));
    validate(settings.transport);
    for (const PoolSettings& pool : pools) {
        if (!pool.disabled) validate(settings, pool);
    }
}

}  // namespace lodeminer::pool
