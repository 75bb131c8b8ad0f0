#pragma once

#include "app/options/settings.hpp"
#include "support/json.hpp"

namespace lodeminer::app {

// Where settings come from. Kept for as long as the program runs, so that it can load them again.
struct Sources {
    std::vector<std::string> arguments;  // the program's name first
    std::string default_password = {};
    std::string default_certificate_file = {};
    // Read if there is nothing to mine on without it.
    std::string default_config_file = {};
    // Used in place of what the configuration file holds now.
    std::optional<std::string> config_text = std::nullopt;
    // With these, nothing is read or looked for again.
    std::optional<FilesRead> files = std::nullopt;
};

struct LoadedSettings {
    Settings settings;
    Json description;  // as a configuration file, without secrets
};

// Applies the configuration file and then the command line, and checks the whole. Throws
// std::invalid_argument with one line that names the option, the place and the cause.
LoadedSettings load_settings(const Sources& sources);

}  // namespace lodeminer::app
