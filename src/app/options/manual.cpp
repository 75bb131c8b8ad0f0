#include "app/options/manual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "app/exit_code.hpp"
#include "app/options/table.hpp"
#include "app/options/text.hpp"
#include "support/version.hpp"

namespace lodeminer::app {
namespace {

constexpr std::string_view summary = "a CUDA miner with no fee and no default pool";
constexpr std::array<std::string_view, 6> usages{
    "-a ALGO -o stratum+tcp://HOST:PORT -u USER -p PASSWORD",
    "-c FILE",
    "--demo [-a ALGO]",
    "--benchmark [-a ALGO] [--time-limit SECONDS] [--json]",
    "-a ALGO --hash HEADER",
    "-a ALGO --scan HEADER [--target HEX] [--nonces FIRST-LAST]",
};

// The table with nothing applied, which therefore shows the defaults.
struct Defaults {
    Draft draft;
    OptionTable table = option_table(draft);
};

std::string spelling(const Option& option) {
    std::string text = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    text += fmt::format("--{}", option.name);
    if (!option.alias.empty()) text += fmt::format(", --{}", option.alias);
    return option.is_switch() ? text : fmt::format("{} {}", text, option.value);
}

std::string explanation(const Option& option) {
    const Json value = option.binding.get();
    if (value.is_null() || value.is_boolean()) return std::string{option.help};
    const std::string shown = value.is_string() ? value.string() : fmt::format("{}", value.number());
    return fmt::format("{} (default {})", option.help, shown);
}

std::vector<std::string_view> algorithm_names() {
    std::vector<std::string_view> names;
    for (const Algorithm& algorithm : algorithms()) names.push_back(algorithm.name);
    return names;
}

// Appends the words of `text` to `line`, starting at column `indent`.
std::string wrapped(std::string line, std::string_view text, std::size_t indent) {
    constexpr std::size_t width = 100;
    std::string lines;
    for (const std::string_view word : split(text, ' ')) {
        const bool full = line.size() > indent && line.size() + 1 + word.size() > width;
        if (full) lines += std::exchange(line, "") + '\n';
        line.resize(std::max(line.size() + 1, indent), ' ');
        line += word;
    }
    return lines + line + '\n';
}

std::string escaped(std::string_view text, char special) {
    std::string safe;
    for (const char character : text)
        safe += character == special ? std::string{'\\', special} : std::string{character};
    return safe;
}

std::string roff_item(std::string_view term, std::string_view text) {
    return fmt::format(".TP\n.B {}\n{}.\n", escaped(term, '-'), escaped(text, '-'));
}

std::string completion_for(std::string_view placeholder) {
    if (placeholder == "FILE") return "-f";
    if (placeholder == "DIRECTORY") return "-d";
    return fmt::format(
        "-W '{}'", fmt::join(placeholder == "ALGO" ? algorithm_names() : decltype(algorithm_names()){}, " "));
}

}  // namespace

std::string help_text() {
    constexpr std::size_t help_column = 32;
    std::string text = fmt::format("lodeminer {}: {}\n\nUsage:\n", version(), summary);
    for (const std::string_view usage : usages) text += fmt::format("  lodeminer {}\n", usage);
    text += "\nAlgorithms:\n" + wrapped("", fmt::format("{}", fmt::join(algorithm_names(), " ")), 2);
    const Defaults defaults;
    for (const OptionGroup& group : defaults.table.groups) {
        text += fmt::format("\n{}:\n", group.title);
        for (const Option& option : group.options) {
            const std::string margin(option.letter != 0 ? 2 : 6, ' ');
            text += wrapped(margin + spelling(option), explanation(option), help_column);
        }
    }
    return text;
}

std::string man_page() {
    std::string page =
        fmt::format(".TH LODEMINER 1 \"\" \"lodeminer {}\"\n.SH NAME\nlodeminer \\- {}\n.SH SYNOPSIS\n",
                    version(), summary);
    for (const std::string_view usage : usages)
        page += fmt::format(".B lodeminer\n{}\n.br\n", escaped(usage, '-'));
    page += ".SH OPTIONS\nIn a configuration file, each long name is a key of one JSON object.\n";
    const Defaults defaults;
    for (const OptionGroup& group : defaults.table.groups) {
        page += fmt::format(".SS {}\n", escaped(group.title, '-'));
        for (const Option& option : group.options) page += roff_item(spelling(option), explanation(option));
    }
    page += ".SH ALGORITHMS\n";
    for (const Algorithm& algorithm : algorithms()) page += roff_item(algorithm.name, algorithm.coins);
    page += ".SH ENVIRONMENT\n" + roff_item("LODEMINER_PASS", "The password, unless an option gives one");
    page +=
        ".SH SIGNALS\n" + roff_item("SIGHUP", "Reload the pools, and keep the old ones if the new are bad");
    page += ".SH EXIT STATUS\n";
    for (const auto& [code, meaning] : exit_code_meanings) {
        page += roff_item(std::to_string(static_cast<int>(code)), meaning);
    }
    return page;
}

std::string bash_completion() {
    const Defaults defaults;
    std::map<std::string, std::vector<std::string>> options_by_completion;
    for (const Option* option : defaults.table.all()) {
        if (option->is_switch()) continue;
        std::vector<std::string>& options = options_by_completion[completion_for(option->value)];
        options.push_back(fmt::format("--{}", option->name));
        if (option->letter != 0) options.push_back({'-', option->letter});
    }
    std::string script = "# shellcheck shell=bash\n_lodeminer() {\n    local how\n    case $3 in\n";
    for (const auto& [completion, options] : options_by_completion) {
        script += fmt::format("        {}) how=({}) ;;\n", fmt::join(options, "|"), completion);
    }
    script += fmt::format("        *) how=(-W '--{}') ;;\n", fmt::join(defaults.table.names(), " --"));
    return script +
           "    esac\n    mapfile -t COMPREPLY < <(compgen \"${how[@]}\" -- \"$2\")\n}\n"
           "complete -o filenames -F _lodeminer lodeminer\n";
}

std::string markdown_reference() {
    std::string text;
    const Defaults defaults;
    for (const OptionGroup& group : defaults.table.groups) {
        text += fmt::format("### {}\n\n| Option | Meaning |\n|---|---|\n", group.title);
        for (const Option& option : group.options) {
            text += fmt::format("| `{}` | {} |\n", escaped(spelling(option), '|'),
                                escaped(explanation(option), '|'));
        }
        text += '\n';
    }
    text += "## Exit codes\n\n| Code | Meaning |\n|---|---|\n";
    for (const auto& [code, meaning] : exit_code_meanings) {
        text += fmt::format("| {} | {} |\n", static_cast<int>(code), meaning);
    }
    return text;
}

}  // namespace lodeminer::app
