#include "app/options/table.hpp"

#include "app/options/bindings.hpp"
#include "app/options/table_pools.hpp"
#include "app/options/text.hpp"

namespace lodeminer::app {
namespace {

using namespace bind;

constexpr bool needs_restart = true;

void choose(Settings& settings, Mode mode) {
    if (settings.mode != Mode::mine && settings.mode != mode) {
        throw std::invalid_argument("cannot be combined with another action, such as --benchmark or --scan");
    }
    settings.mode = mode;
}

Binding action(Settings& settings, Mode mode) {
    return {[&settings, mode](std::string_view text) {
        if (parse_switch(text)) choose(settings, mode);
    }};
}

Binding header_action(Settings& settings, Mode mode) {
    return {[&settings, mode](std::string_view text) {
        choose(settings, mode);
        settings.block.header = Header{parse_hex(text)};
    }};
}

Binding algorithm(const Algorithm*& field) {
    return {[&field](std::string_view text) {
                const std::string name = lower_case(text);
                field = name == "all" || name == "auto" ? nullptr : &parse_algorithm(text);
            },
            [&field] { return field != nullptr ? Json{field->name} : Json{}; }};
}

template <class Field, class Parser>
Binding unshown(Field& field, Parser parse) {
    return {[&field, parse](std::string_view text) { field = parse(text); }};
}

template <class Parser>
Binding endpoint(std::optional<Endpoint>& field, Parser parse, const Json& when_off) {
    return {unshown(field, parse).set, [&field, when_off] { return field ? Json{field->text()} : when_off; }};
}

// The table is laid out by hand, an option to an entry.
// Stored configurations may hold ccminer's offsets and percentages here, so what cannot be done is only a
// warning.
Binding card_values(Settings& settings, std::vector<unsigned>& values, std::string_view option,
                    std::string_view unit) {
    const auto set = [&settings, &values, option, unit](std::string_view text) {
        try {
            values = parse_quantities(text, unit);
        } catch (const std::invalid_argument& error) {
            settings.warnings.push_back(fmt::format("--{} is ignored: {}", option, error.what()));
        }
    };
    return {set, [&values] { return shown(values); }};
}

// clang-format off

OptionGroup general_options(Draft& draft) {
    Settings& settings = draft.settings;
    return {"General", {
        {'a', "algo", "ALGO", "The algorithm, by name or alias", algorithm(draft.general.algorithm)},
        {'c', "config", "FILE", "Read options from a JSON file or URL; the command line wins",
         {text(draft.config_location).set}, Secret::in_url},
        {0, "check-config", "", "Check the options, print them without secrets, and exit",
         {on(settings.check_config).set}},
        {0, "time-limit", "SECONDS", "Exit after this long, or with several pools go on to the next; also "
         "each algorithm's time in a benchmark or self-test", limit(draft.general.time_limit)},
        {0, "shares-limit", "N", "Exit after this many answered shares, or with several pools go on to the next",
         limit(draft.general.shares_limit)},
        {'h', "help", "", "Print this help", action(settings, Mode::help)},
        {'V', "version", "", "Print the version", action(settings, Mode::version)},
    }};
}

OptionGroup offline_options(Settings& settings) {
    return {"Without a pool", {
        {0, "demo", "", "Mine against a built-in pool on loopback for 20 seconds", action(settings, Mode::demo)},
        {0, "benchmark", "", "Measure the checked hash rate of -a, or of every algorithm",
         action(settings, Mode::benchmark)},
        {0, "json", "", "Print the benchmark's result as JSON", {on(settings.json).set}},
        {0, "self-test", "", "Compare each card with the reference code on -a, or on every algorithm",
         action(settings, Mode::self_test)},
        {0, "hash", "HEADER", "Print the digest of a header, given in hex as on the chain",
         header_action(settings, Mode::hash)},
        {0, "scan", "HEADER", "Print every solution of a header, one JSON line each",
         header_action(settings, Mode::scan)},
        {0, "target", "HEX", "For --scan: 64 digits, the most significant first, in place of the header's nBits",
         unshown(settings.block.target, parse_target)},
        {0, "nonces", "FIRST-LAST", "For --scan: only these nonces, both ends included",
         unshown(settings.block.nonces, parse_nonces)},
        {0, "txs", "FILE", "For zr5's proof of knowledge: a transaction in hex on each line, coinbase first",
         {text(settings.block.transactions_file).set}},
        {0, "list-algos", "", "List the algorithms, their aliases and their coins",
         action(settings, Mode::list_algorithms)},
        {'n', "ndevs", "", "List the cards", action(settings, Mode::list_gpus)},
    }};
}

OptionGroup device_options(Settings& settings) {
    DeviceSettings& devices = settings.devices;
    return {"Devices", {
        {'d', "devices", "LIST", "Use only these cards: indices, names, PCI addresses or UUIDs",
         parsed(devices.selection, parse_list)},
        {'i', "intensity", "LIST", "2^N nonces in a batch, for each card in turn; without it batches are sized "
         "by time, as also below 8", parsed(devices.intensities, parse_intensities)},
        {0, "cpu", "", "Mine on the CPU with the reference code, for trying things out", on(devices.cpu)},
        {'t', "threads", "N", "Mining threads; by default one for each card, or with --cpu for each core",
         parsed(devices.threads, [](std::string_view text) {
             const auto threads = static_cast<unsigned>(parse_whole_number(text, 0, 1024));
             return threads > 0 ? std::optional{threads} : std::nullopt;
         })},
        {0, "plimit", "LIST", "Limit each card in turn to this many watts; the last value repeats, and 0 leaves a card alone",
         card_values(settings, settings.cards.watts, "plimit", "W")},
        {0, "gpu-clock", "LIST", "Lock each card's core clock at this many MHz, in the same way",
         card_values(settings, settings.cards.core_mhz, "gpu-clock", "MHz")},
        {0, "mem-clock", "LIST", "Lock each card's memory clock at this many MHz, in the same way",
         card_values(settings, settings.cards.memory_mhz, "mem-clock", "MHz")},
        {0, "keep-clocks", "", "Leave those three in force when the program ends", on(settings.cards.keep)},
        {0, "max-temp", "CELSIUS", "Pause a card above this temperature", limit(settings.monitor.max_celsius)},
        {0, "resume-temp", "CELSIUS", "Resume it below this one; by default 5 less",
         limit(settings.monitor.resume_celsius)},
        {0, "watchdog", "SECONDS", "Count a card as hung when a batch takes longer than this; 0 for never",
         seconds(devices.watchdog, 0)},
        {0, "prefer", "WHAT", "What each card's kernels are chosen for: speed, or efficiency in hashes per joule",
         parsed(devices.preference, parse_preference)},
        {0, "shared-memory-limit", "KB", "Use no more shared memory than a smaller card has; 99 or less imitates a GeForce",
         count(devices.shared_kilobytes, 1, 1024)},
        {0, "cuda-schedule", "N", "How to wait for a card: 4 sleeps, as is usual; 0 (auto), 1 (spin) and 2 (yield) cost a core",
         parsed(devices.schedule, parse_schedule)},
    }, needs_restart};
}

OptionGroup monitor_options(Settings& settings) {
    monitor::Settings& monitor = settings.monitor;
    return {"Monitoring", {
        {'b', "api-bind", "ADDRESS:PORT", "Where ccminer's text API listens; 0 turns it off",
         endpoint(monitor.api, monitor::parse_api_bind, "0")},
        {0, "api-allow", "LIST", "Serve only these [W:|R:]ADDRESS[/BITS]; W: also grants switchpool, seturl and quit",
         as_typed(unshown(monitor.access.rules, monitor::parse_api_allow).set)},
        {0, "api-remote", "", "Grant switchpool, seturl and quit to all who can connect", on(monitor.access.remote)},
        {0, "http", "ADDRESS:PORT", "Serve the dashboard, metrics and health check; on loopback if only a port "
         "is given", endpoint(monitor.http, monitor::parse_http_bind, nullptr)},
        {0, "on-event", "PROGRAM", "Run this when a card faults, earning stops or resumes, or a block is found",
         text(settings.event_program)},
        {0, "table-interval", "SECONDS", "Log the table of cards this often; 0 for never",
         seconds(monitor.table_interval, 0)},
    }, needs_restart};
}

OptionGroup log_options(Settings& settings) {
    LogSettings& log = settings.log;
    return {"Log", {
        {'q', "quiet", "", "Leave out the rate and block lines", on(log.quiet)},
        {'D', "debug", "", "Log more", on(log.debug)},
        {'P', "protocol-dump", "", "Log what is sent and received, without passwords",
         on(settings.client.protocol_dump), Secret::none, "protocol"},
        {0, "no-color", "", "No colours, even on a terminal", off(log.color)},
        {0, "hide-diff", "", "Show the percentage accepted in share lines", off(settings.client.show_difficulty)},
        {0, "show-diff", "", "Show each share's difficulty, as is usual", {on(settings.client.show_difficulty).set}},
        {0, "max-log-rate", "SECONDS", "The time between a card's rate lines", seconds(log.rate_interval, 0)},
        {'N', "statsavg", "SECONDS", "Average the hash rate over this long", seconds(log.rate_window, 1)},
        {0, "log-file", "FILE", "Also log to this file, and keep its five predecessors", text(log.file)},
        {0, "log-file-size", "MB", "Start a new log file at this size", count(log.file_megabytes, 1, 100'000)},
        {'S', "syslog", "", "Log to syslog instead of the terminal", on(log.syslog)},
        {0, "syslog-prefix", "NAME", "The tag in syslog", text(log.syslog_prefix)},
    }, needs_restart};
}

OptionGroup process_options(ProcessSettings& process) {
    return {"Process", {
        {'B', "background", "", "Detach from the terminal; without --log-file, log to syslog", on(process.background)},
        {0, "cpu-priority", "N", "From 0, idle, through 2, normal, to 5, highest",
         unless_negative(process.priority, 0, 5)},
        {0, "cpu-affinity", "MASK", "Run only on these cores, such as 0x3",
         as_typed(unless_negative(process.affinity, 0, ~u64{0}).set)},
    }, needs_restart};
}

std::vector<Option> obsolete_options() {
    constexpr std::string_view other_algorithms = "it serves algorithms that lodeminer does not have; remove it";
    constexpr std::string_view tuning = "batches are sized by time; use --intensity to override that";
    constexpr std::string_view discovery = "there is no API discovery; use --api-bind or --http";
    return {
        {0, "pstate", "N", "use --gpu-clock and --mem-clock"},
        {0, "tlimit", "N", "use --max-temp"},
        {0, "led", "N", "use nvidia-settings"},
        {'l', "launch-config", "N", tuning},
        {0, "interactive", "N", tuning},
        {0, "bfactor", "N", tuning},
        {0, "no-autotune", "", tuning},
        {'L', "lookup-gap", "N", other_algorithms},
        {0, "texture-cache", "N", other_algorithms},
        {'k', "scratchpad", "N", other_algorithms},
        {0, "vote", "N", other_algorithms},
        {0, "trust-pool", "", other_algorithms},
        {0, "api-groups", "N", "use --api-allow with W: or R:"},
        {0, "api-mcast", "", discovery},
        {0, "api-mcast-addr", "N", discovery},
        {0, "api-mcast-code", "N", discovery},
        {0, "api-mcast-port", "N", discovery},
        {0, "api-mcast-des", "N", discovery},
        {0, "cputest", "", "use --self-test or --hash"},
    };
}

// clang-format on

}  // namespace

OptionTable option_table(Draft& draft) {
    Settings& settings = draft.settings;
    return {
        {general_options(draft), pool_options(draft.pools, draft.settings.files), device_options(settings),
         offline_options(settings), connection_options(draft), work_options(draft), monitor_options(settings),
         log_options(settings), process_options(settings.process)},
        obsolete_options()};
}

}  // namespace lodeminer::app
