#pragma once

#include "app/exit_code.hpp"
#include "app/options/settings.hpp"
#include "demo/stratum_pool.hpp"

namespace lodeminer::app {

// The built-in pool, for as long as this lives.
class Demo {
public:
    // Points `settings` at the pool, and fills in what a demonstration has by default.
    Demo(Settings& settings, Log log);

    // Logs the summary. The demo has failed if no share was accepted or any was invalid.
    ExitCode conclude(const RigStatus& rig, double hash_rate) const;

private:
    const Log log_;
    const Algorithm& algorithm_;
    const demo::StratumPool pool_;
};

}  // namespace lodeminer::app
