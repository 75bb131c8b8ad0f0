#include "app/miner/event_program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "app/process.hpp"

namespace lodeminer::app {
namespace {

// The user's own, without our variables or the libraries that the portable package's launcher puts first.
std::vector<std::string> users_environment() {
    const char* users_libraries = std::getenv("LODEMINER_USER_LIBRARY_PATH");
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        const bool is_replaced = users_libraries != nullptr && variable.starts_with("LD_LIBRARY_PATH=");
        if (!is_replaced && !variable.starts_with("LODEMINER_")) variables.emplace_back(variable);
    }
    if (users_libraries != nullptr && *users_libraries != 0)
        variables.push_back(std::string{"LD_LIBRARY_PATH="} + users_libraries);
    return variables;
}

// In a session of its own, with the usual signals and none of our sockets. Returns an errno.
int spawn(pid_t& child, std::string program, std::vector<std::string> environment) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int error = posix_spawnp(&child, program.c_str(), &files, &attributes, arguments.data(),
                                   pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

}  // namespace

void EventProgram::run(std::string_view event, Details details) {
    if (program_.empty()) return;
    collect();
    if (running_.size() == most_running)
        return log_.warning("--on-event: {} runs have not ended, so {} is passed over", most_running, event);
    details.emplace("EVENT", event);
    std::vector<std::string> environment = users_environment();
    for (const auto& [name, value] : details)
        environment.push_back(fmt::format("LODEMINER_{}={}", name, printable(value)));
    pid_t child = 0;
    if (const int error = spawn(child, program_, std::move(environment)); error != 0)
        return log_.warning("--on-event: cannot run {}: {}", program_, std::strerror(error));
    running_.push_back(child);
}

void EventProgram::collect() {
    std::erase_if(running_, [&](pid_t child) {
        int status = 0;
        if (waitpid(child, &status, WNOHANG) == 0) return false;
        if (WIFSIGNALED(status))
            log_.warning("--on-event: {} ended with '{}'", program_, strsignal(WTERMSIG(status)));
        if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
            log_.warning("--on-event: {} exited with {}", program_, WEXITSTATUS(status));
        return true;
    });
}

}  // namespace lodeminer::app
