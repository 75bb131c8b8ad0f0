#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "app/exit_code.hpp"
#include "lodeminer/bytes.hpp"

// After a fault, CUDA works again only in a new process. So the miner runs as the child of a supervisor that
// never calls CUDA and has no threads.
namespace lodeminer::app {

// The child's tie to the supervisor. The child starts with SIGINT, SIGTERM and SIGHUP blocked, and is killed
// when the supervisor dies.
class Lifeline {
public:
    Lifeline(int pipe, std::string memento, u64 restarts)
        : pipe_(pipe), memento_(std::move(memento)), restarts_(restarts) {}

    // The last report of an earlier child. Empty if there was none.
    const std::string& memento() const { return memento_; }
    u64 restarts() const { return restarts_; }

    // One line for the next child, and a sign of life. One thread may call it at a time.
    void report(const std::string& memento) const;
    // The next of the three signals, or 0 if none comes in time.
    static int wait_for_signal(std::chrono::nanoseconds timeout);
    // Ends this process and has another started at once.
    [[noreturn]] static void restart();

private:
    int pipe_;
    std::string memento_;
    u64 restarts_;
};

struct Supervision {
    // Runs in each child. What it returns is the program's exit code, except that an internal failure counts
    // as a crash.
    std::function<ExitCode(const Lifeline&)> child;
    // Runs between two children, in a process of its own that is killed if it blocks.
    std::function<void(const std::string& message)> on_crash;

    // A child that sends no report for this many rounds is killed.
    std::chrono::milliseconds round{1000};
    unsigned silent_rounds = 120;
};

// Runs children until one ends the program, too many crash in a row, or it is told to stop, which takes less
// than a second. SIGINT and SIGTERM tell it so, and so does a SIGHUP that comes because its terminal has
// closed; any other SIGHUP goes to the child. The process must have no other thread.
ExitCode supervise(const Supervision& supervision);

}  // namespace lodeminer::app
