#pragma once

#include <memory>

#include "app/options/settings.hpp"
#include "support/log.hpp"

namespace lodeminer::app {

enum class Console { output, error };

// A thread-safe log to the console or syslog, and to the log file. Only one process may write to that file at
// a time. Throws std::invalid_argument if it cannot be opened.
Log open_log(const LogSettings& settings, Console console);

// The same on standard output, for a miner. It never waits for a terminal, pipe, syslog or disk: each is
// written by a thread of its own, and one that falls too far behind loses its oldest lines.
class QueuedLog {
public:
    static constexpr std::size_t most_waiting_lines = 4096;

    explicit QueuedLog(const LogSettings& settings);

    const Log& log() const { return log_; }
    // Gives the waiting lines a moment to be written. Call it before exit_now().
    void drain() const;

private:
    class Queues;

    std::shared_ptr<Queues> queues_;
    Log log_;
};

// A result, on standard output and flushed. Throws std::system_error if it cannot be written.
void print(std::string_view text);

// One line on standard error, for what goes wrong outside the log.
void tell_user(std::string_view message);

}  // namespace lodeminer::app
