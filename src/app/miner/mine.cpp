#include "app/miner/mine.hpp"

#include <unistd.h>

#include <fstream>

#include "app/logging.hpp"
#include "app/miner/orders.hpp"
#include "app/miner/supervisor.hpp"
#include "app/process.hpp"
#include "support/descriptor.hpp"

namespace lodeminer::app {
namespace {

// The kernel's copy of the command line. Unlike main()'s, it suits /proc/self/exe even where that is a
// loader, as in the portable package on an old system.
std::vector<std::string> own_command_line() {
    std::ifstream file{"/proc/self/cmdline"};
    std::vector<std::string> arguments;
    for (std::string argument; std::getline(file, argument, '\0');) arguments.push_back(argument);
    return arguments;
}

ExitCode supervise_own_program(const Orders& orders) {
    return supervise({.program = "/proc/self/exe", .arguments = own_command_line(), .orders = orders.text()});
}

}  // namespace

ExitCode mine(const Settings& settings, const Sources& sources) {
    fill_closed_standard_streams();
    Orders orders{sources, std::chrono::steady_clock::now()};
    orders.sources.files = settings.files;
    if (settings.process.background) {
        // While there is still a terminal to complain on, see that the cards are there and the log opens. A
        // child looks at the cards, because CUDA does not survive the fork that follows.
        const Orders check{.sources = orders.sources, .only_check_devices = true};
        const ExitCode cards = settings.mode == Mode::mine ? supervise_own_program(check) : ExitCode::success;
        if (cards != ExitCode::success) return cards;
        open_log(settings.log, Console::output).notice("Going on in the background");
        checked(daemon(1, 0), "daemon");
        orders.start = std::chrono::steady_clock::now();
    }
    return supervise_own_program(orders);
}

}  // namespace lodeminer::app
