#include "app/options/load.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "app/options/bindings.hpp"
#include "app/options/command_line.hpp"
#include "app/options/config_file.hpp"
#include "app/options/pairing.hpp"
#include "app/options/table.hpp"
#include "app/options/text.hpp"
#include "pool/client.hpp"
#include "support/version.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;
using Assignments = std::vector<Assignment>;

void apply_source(const Assignments& assignments, Draft& draft) {
    draft.pools.begin_source();
    std::vector<std::string>& warnings = draft.settings.warnings;
    for (const auto& [option, value, origin] : assignments) {
        if (!option->binding.set) {
            const std::string warning = fmt::format("--{} is ignored: {}", option->name, option->help);
            if (!std::ranges::contains(warnings, warning)) warnings.push_back(warning);
            continue;
        }
        const bool is_password = option->secret == Secret::whole || option->secret == Secret::after_colon;
        try {
            option->binding.set(is_password ? without_line_end(value) : trimmed(value));
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument(fmt::format("{}: {}", origin, error.what()));
        }
    }
}

// The action that the command line asks for wins too.
void apply_in_order(const Assignments& file, const Assignments& line, Draft& draft) {
    apply_source(file, draft);
    const Mode from_file = std::exchange(draft.settings.mode, Mode::mine);
    apply_source(line, draft);
    if (draft.settings.mode == Mode::mine) draft.settings.mode = from_file;
}

// The command line alone says where the file is, and how to reach it if that is a URL.
ConfigFile find_config(const Sources& sources) {
    Draft draft;
    draft.settings.client.transport.certificate_file = sources.default_certificate_file;
    const OptionTable table = option_table(draft);
    Assignments line = parse_command_line(sources.arguments, table).assignments;
    if (places_of({"config"}, line).size() > 1)
        throw std::invalid_argument("--config: only one file can be given");
    // It may be a pipe, which can be read only once.
    std::erase_if(line, [](const Assignment& given) { return given.option->name == "pass-file"; });
    apply_source(line, draft);

    const bool lacks_pool = draft.settings.mode == Mode::mine && places_of({"url"}, line).empty();
    const std::string& location =
        draft.config_location.empty() && lacks_pool ? sources.default_config_file : draft.config_location;
    if (location.empty()) return {};
    if (sources.config_text) return {"the reloaded configuration", *sources.config_text};
    return read_config(location, draft.settings.client.transport);
}

// A Stratum or getwork pool ignores this address, and pays the account in the user name.
void warn_of_unused_address(Settings& settings) {
    const auto is_node = [](const pool::PoolSettings& pool) {
        return pool.url.protocol == pool::Protocol::http;
    };
    if (settings.client.coinbase_address.empty()) return;
    if (pool::mines_solo(settings.client) && std::ranges::any_of(settings.pools, is_node)) return;
    settings.warnings.emplace_back(
        "--coinbase-addr is ignored: it needs a node's http:// URL, and no --no-gbt");
}

// An address copied from a web page may bring an invisible character along, and some pools take any name.
void warn_of_odd_users(Settings& settings) {
    for (const pool::PoolSettings& pool : settings.pools) {
        if (printable(pool.user) == pool.user) continue;
        settings.warnings.push_back(
            fmt::format("The user for {} is not plain ASCII; check that this is meant: {}", pool.url.shown(),
                        printable(pool.user)));
    }
}

void settle_pools(Draft& draft) {
    Settings& settings = draft.settings;
    const bool several = settings.mode == Mode::mine && draft.pools.enabled_count() > 1;
    settings.client.user_agent = fmt::format("lodeminer/{}", version());
    settings.client.retry_pause = draft.retry_pause.value_or(several ? 5s : settings.client.retry_pause);
    settings.client.timeout = draft.timeout.value_or(several ? 60s : settings.client.timeout);

    PoolTerms general = draft.general;
    if (!several) {
        settings.time_limit = std::exchange(general.time_limit, std::nullopt);
        settings.client.shares_limit = std::exchange(general.shares_limit, std::nullopt);
    }
    if (settings.mode != Mode::mine) return;
    settings.pools = draft.pools.resolve(general, settings.warnings);
    if (settings.pools.empty()) {
        throw std::invalid_argument("no pool: name one with -o, or try --demo; see --help");
    }
    warn_of_unused_address(settings);
    warn_of_odd_users(settings);
}

void settle_monitor(monitor::Settings& monitor, const OptionTable& table, const Assignments& all) {
    if (monitor.resume_celsius && monitor.resume_celsius >= monitor.max_celsius) {
        throw std::invalid_argument("--resume-temp needs a --max-temp above it");
    }
    // ccminer's way of opening the API to everyone.
    const std::vector<std::size_t> binds = places_of({"api-bind"}, all);
    const bool address_named =
        !binds.empty() && all[binds.back()].value.find_first_of(".:") != std::string::npos;
    if (monitor.api && !address_named && table.find("api-allow")->binding.get() == Json{"0/0"}) {
        monitor.api->address = "0.0.0.0";
    }
}

void warn_of_low_intensities(Settings& settings) {
    for (const double intensity : settings.devices.intensities) {
        if (intensity == 0 || batch_size_for(intensity)) continue;
        settings.warnings.push_back(
            fmt::format("--intensity {} is ignored: below 8, batches are sized by time", intensity));
    }
}

void check_action(const Settings& settings) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw std::invalid_argument(message);
    };
    const bool scans = settings.mode == Mode::scan;
    const bool has_header = scans || settings.mode == Mode::hash;
    require(settings.algorithm != nullptr || !has_header, "no algorithm: name one with -a; see --list-algos");
    require(scans || !settings.block.target, "--target is only for --scan");
    require(scans || !settings.block.nonces, "--nonces is only for --scan");
    require(has_header || settings.block.transactions_file.empty(), "--txs is only for --hash and --scan");
    require(settings.mode == Mode::benchmark || settings.check_config || !settings.json,
            "--json is only for --benchmark");
}

Json object_of(Json::Members members) {
    std::erase_if(members, [](const auto& member) { return member.second.is_null(); });
    return Json::object(members);
}

Json describe(const pool::PoolSettings& pool) {
    using bind::shown;
    return object_of({{"name", shown(pool.name)},
                      {"url", pool.url.shown()},
                      {"algo", pool.algorithm},
                      {"user", shown(pool.user)},
                      {"_pass", pool.password.empty() ? "none" : "set, and not shown"},
                      {"cookie", shown(pool.cookie_file.string())},
                      {"diff-multiplier", shown(pool.difficulty_multiplier)},
                      {"suggest-diff", shown(pool.suggested_difficulty)},
                      {"scantime", shown(pool.scan_time)},
                      {"time-limit", shown(pool.time_limit)},
                      {"shares-limit", shown(pool.shares_limit)},
                      {"max-diff", shown(pool.network_difficulty.max)},
                      {"max-rate", shown(pool.network_rate.max)},
                      {"disabled", pool.disabled}});
}

Json describe(const Settings& settings, const OptionTable& table) {
    Json::Members members;
    for (const Option* option : table.all()) members.emplace_back(option->name, option->binding.get());
    std::vector<Json> pools;
    pools.reserve(settings.pools.size());
    for (const pool::PoolSettings& pool : settings.pools) pools.push_back(describe(pool));
    members.emplace_back("pools", Json::array(pools));
    return object_of(members);
}

std::map<std::string, std::string> options_fixed_at_start(const Settings& settings,
                                                          const OptionTable& table) {
    std::map<std::string, std::string> values{{"time-limit", bind::shown(settings.time_limit).dump()}};
    for (const OptionGroup& group : table.groups | std::views::filter(&OptionGroup::needs_restart)) {
        for (const Option& option : group.options) values.emplace(option.name, option.binding.get().dump());
    }
    // Though they shape the log, these are the pool client's.
    values.erase("protocol-dump");
    values.erase("hide-diff");
    return values;
}

}  // namespace

LoadedSettings load_settings(const Sources& sources) {
    Draft draft;
    Settings& settings = draft.settings;
    const OptionTable table = option_table(draft);
    auto [line, warnings] = parse_command_line(sources.arguments, table);
    if (!places_of({"help"}, line).empty()) return {{.mode = Mode::help}};
    if (!places_of({"version"}, line).empty()) return {{.mode = Mode::version}};

    settings.warnings = std::move(warnings);
    settings.files = sources.files ? *sources.files : FilesRead{find_config(sources)};
    Assignments all = settings.files.config.name.empty()
                          ? Assignments{}
                          : parse_config(settings.files.config, table, settings.warnings);
    // Whoever could change that reply could run anything on the rig.
    if (settings.files.config.name.contains("://") && !places_of({"on-event"}, all).empty())
        throw std::invalid_argument(
            "on-event is not taken from a URL; give it on the command line or in a file");
    pair_with_pools(line, table);
    if (const std::string_view password = without_line_end(sources.default_password); !password.empty())
        draft.pools.logins().set_password(password);
    settings.client.transport.certificate_file = sources.default_certificate_file;
    apply_in_order(all, line, draft);
    all.insert(all.end(), line.begin(), line.end());

    settings.algorithm = draft.general.algorithm;
    settle_pools(draft);
    if (settings.mode == Mode::mine && !sources.files) pool::validate(settings.client, settings.pools);
    settle_monitor(settings.monitor, table, all);
    warn_of_low_intensities(settings);
    if (const std::string& program = settings.event_program;
        !sources.files && program.contains('/') && access(program.c_str(), X_OK) != 0)
        throw std::invalid_argument(
            fmt::format("--on-event: cannot run {}: {}", program, std::strerror(errno)));
    check_action(settings);
    settings.fixed_at_start = options_fixed_at_start(settings, table);
    const Json description = describe(settings, table);
    const bool leaves_terminal =
        settings.process.background && (settings.mode == Mode::mine || settings.mode == Mode::demo);
    if (leaves_terminal && settings.log.file.empty()) settings.log.syslog = true;
    return {settings, description};
}

}  // namespace lodeminer::app
