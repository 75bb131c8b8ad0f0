#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "support/log.hpp"

namespace lodeminer::app {

// Runs the user's --on-event program, and never waits for it. One thread may use it at a time.
class EventProgram {
public:
    // While this many runs have not ended, further events are only logged.
    static constexpr std::size_t most_running = 16;

    // Each goes into the environment, with LODEMINER_ before its name.
    using Details = std::map<std::string, std::string>;

    // An empty `program` is never run.
    EventProgram(std::string program, Log log) : program_(std::move(program)), log_(std::move(log)) {}

    void run(std::string_view event, Details details);
    // Logs the runs that have failed since the last call.
    void collect();

private:
    std::string program_;
    Log log_;
    std::vector<pid_t> running_;
};

}  // namespace lodeminer::app
