#pragma once

#include "app/options/option.hpp"
#include "pool/settings.hpp"

// ccminer's JSON configuration. Both functions throw std::invalid_argument, naming the file, the line if
// there is one, and the cause.
namespace lodeminer::app {

struct ConfigFile {
    std::string name;  // its path, or its URL without credentials or token
    std::string text;
};

// From a path, or from an http or https URL.
ConfigFile read_config(const std::string& location, const pool::TransportSettings& transport);

// The options that the file stands for, in the order in which they must be applied.
std::vector<Assignment> parse_config(const ConfigFile& file, const OptionTable& table,
                                     std::vector<std::string>& warnings);

}  // namespace lodeminer::app
