#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "app/exit_code.hpp"

// After a fault, CUDA works again only in a new process. So the miner runs as the child of a supervisor that
// never calls CUDA and has no threads.
namespace lodeminer::app {

struct Supervision {
    // Each child is this program, executed afresh. Its exit code is the supervisor's, except that an internal
    // failure counts as a crash. SupervisorLink is its side of the connection.
    std::string program;
    std::vector<std::string> arguments;  // its name first
    std::string orders;                  // one line

    // A child that sends no checkpoint for this many rounds is killed.
    std::chrono::milliseconds round{1000};
    unsigned silent_rounds = 120;
};

// Runs children until one ends the program, too many crash in a row, or it is told to stop, which takes less
// than a second. SIGINT and SIGTERM tell it so, and so does a SIGHUP that comes because its terminal has
// closed; any other SIGHUP goes to the child. The process must have no other thread.
ExitCode supervise(const Supervision& supervision);

}  // namespace lodeminer::app
