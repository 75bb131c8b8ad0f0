#pragma once

#include "app/exit_code.hpp"
#include "app/options/settings.hpp"

namespace lodeminer::app {

// From now on SIGINT and SIGTERM end the process at once, unless they are blocked.
void exit_when_interrupted();

// Without running any destructor, and so without waiting for a thread that is stuck in the driver.
[[noreturn]] void exit_now(ExitCode code);

// Sets the priority and the cores, which later threads and children inherit. Adds a warning for what the
// system refuses.
void apply_process_settings(const ProcessSettings& settings, std::vector<std::string>& warnings);

// Opens /dev/null in place of a closed standard stream, or else the log would go to whichever socket or pipe
// is opened next.
void fill_closed_standard_streams();

// Reads up to the end or, from a descriptor that does not block, until nothing more has arrived.
std::string read_available(int descriptor);

// As exec wants them: a null pointer follows the last.
std::vector<char*> pointers_to(std::vector<std::string>& strings);

}  // namespace lodeminer::app
