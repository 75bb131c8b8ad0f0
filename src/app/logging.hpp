#pragma once

#include "app/options/settings.hpp"
#include "support/log.hpp"

namespace lodeminer::app {

enum class Console { output, error };

// A thread-safe log to the console or syslog, and to the log file. Only one process may write to that file at
// a time. Throws std::invalid_argument if it cannot be opened.
Log open_log(const LogSettings& settings, Console console);

// A result, on standard output and flushed. Throws std::system_error if it cannot be written.
void print(std::string_view text);

// One line on standard error, for what goes wrong outside the log.
void tell_user(std::string_view message);

}  // namespace lodeminer::app
