#include "app/miner/supervisor_link.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>

#include <csignal>
#include <sstream>

#include "app/process.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace lodeminer::app {

std::string Briefing::text() const {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", supervisor, process_name, restarts, crash, checkpoint,
                       orders);
}

std::optional<SupervisorLink> SupervisorLink::inherited() {
    const char* value = std::getenv(variable);
    const std::optional<int> socket = parse_number<int>(value != nullptr ? value : "");
    unsetenv(variable);
    return socket ? std::optional{SupervisorLink{*socket}} : std::nullopt;
}

SupervisorLink::SupervisorLink(int socket) : socket_(socket) {
    checked(fcntl(socket, F_SETFD, FD_CLOEXEC), variable);
    std::istringstream lines{read_available(socket)};
    const auto next_line = [&] {
        std::string line;
        std::getline(lines, line);
        return line;
    };
    briefing_ = {parse_number<pid_t>(next_line()).value_or(0),
                 next_line(),
                 parse_number<u64>(next_line()).value_or(0),
                 next_line(),
                 next_line(),
                 next_line()};
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != briefing_.supervisor)
        exit_now(ExitCode::internal_failure);
    // Process listings would otherwise show "exe", the last part of the path that was executed.
    prctl(PR_SET_NAME, briefing_.process_name.c_str());
}

void SupervisorLink::send_checkpoint(const std::string& checkpoint) const {
    dprintf(socket_, "%s\n", checkpoint.c_str());
}

void SupervisorLink::restart() { std::_Exit(restart_status); }

}  // namespace lodeminer::app
