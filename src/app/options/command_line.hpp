#pragma once

#include <span>

#include "app/options/option.hpp"

// Both functions use getopt_long, so only one thread may be in them at a time.
namespace lodeminer::app {

struct CommandLine {
    std::vector<Assignment> assignments;
    std::vector<std::string> warnings;
};

// `arguments` begins with the program's name. Throws std::invalid_argument for an unknown option or a missing
// value.
CommandLine parse_command_line(std::vector<std::string> arguments, const OptionTable& table);

// Overwrites the passwords and tokens in main()'s own arguments, which are what a process listing shows.
void hide_passwords(std::span<char*> arguments, const OptionTable& table);

}  // namespace lodeminer::app
