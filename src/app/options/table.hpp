#pragma once

#include "app/options/option.hpp"
#include "app/options/pool_list.hpp"
#include "app/options/settings.hpp"

namespace lodeminer::app {

// The settings while options are still being applied to them.
struct Draft {
    Settings settings;
    std::string config_location;
    PoolList pools;
    PoolTerms general;
    // These defaults depend on the number of pools.
    std::optional<std::chrono::seconds> retry_pause;
    std::optional<std::chrono::seconds> timeout;
};

// Every option, bound to `draft`. This table alone drives the command line, the configuration file, --help,
// --check-config, the man page and the shell completion.
OptionTable option_table(Draft& draft);

}  // namespace lodeminer::app
