#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"

namespace lodeminer::app {

// How an option reaches the settings.
struct Binding {
    // Throws std::invalid_argument. A switch gets "true" from the command line.
    std::function<void(std::string_view value)> set;
    // The value in force as a configuration file would give it, without secrets. Null if there is none.
    std::function<Json()> get = [] { return Json{}; };
};

// Which part of a value is a password.
enum class Secret { none, whole, after_colon, in_url };

// One option, the same on the command line and in a configuration file.
struct Option {
    char letter = 0;
    std::string_view name;
    std::string_view value;  // its placeholder in the help; empty for a switch
    std::string_view help;
    Binding binding;
    Secret secret = Secret::none;
    std::string_view alias = {};

    bool is_switch() const { return value.empty(); }
};

struct OptionGroup {
    std::string_view title;
    std::vector<Option> options;
    bool needs_restart = false;  // SIGHUP cannot apply them
};

struct OptionTable {
    std::vector<OptionGroup> groups;
    // Accepted so that old scripts start. Their help says what to use instead.
    std::vector<Option> obsolete;

    std::vector<const Option*> all() const;
    // Of the options that are not obsolete.
    std::vector<std::string_view> names() const;
    // By name or alias. Null if there is none.
    const Option* find(std::string_view name) const;
};

// One use of an option.
struct Assignment {
    const Option* option = nullptr;
    std::string value;
    std::string origin;  // for messages: `--algo`, or `rig.json, line 3: "algo"`
};

constexpr std::array<std::string_view, 5> login_options{"user", "pass", "userpass", "pass-file", "cookie"};

// Where these options are used, in ascending order.
std::vector<std::size_t> places_of(std::initializer_list<std::string_view> names,
                                   const std::vector<Assignment>& assignments);

}  // namespace lodeminer::app
