#pragma once

#include "app/options/option.hpp"

namespace lodeminer::app {

// Reads ccminer's JSON configuration as the options that it stands for, in the order in which they must be
// applied. Throws std::invalid_argument, naming the file, the line and the cause.
std::vector<Assignment> read_config_file(const std::string& path, const OptionTable& table);

}  // namespace lodeminer::app
