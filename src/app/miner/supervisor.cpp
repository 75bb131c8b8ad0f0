#include "app/miner/supervisor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "app/miner/supervisor_link.hpp"
#include "app/process.hpp"
#include "support/descriptor.hpp"
#include "support/log.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;

constexpr unsigned max_crashes_in_a_row = 5;
constexpr auto life_that_ends_a_row = 60s;

sigset_t set_of(std::initializer_list<int> signals) {
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) sigaddset(&set, signal);
    return set;
}

void mask(int how, std::initializer_list<int> signals) {
    const sigset_t set = set_of(signals);
    checked(sigprocmask(how, &set, nullptr), "sigprocmask");
}

// Zero if none of the signals comes in time.
int take_signal(std::initializer_list<int> signals, std::chrono::nanoseconds timeout) {
    const sigset_t set = set_of(signals);
    const std::chrono::nanoseconds wait = std::max(timeout, 0ns);
    const timespec limit{wait / 1s, (wait % 1s).count()};
    return std::max(sigtimedwait(&set, nullptr, &limit), 0);
}

// A terminal that has been closed no longer counts as one.
int open_terminals() { return isatty(STDIN_FILENO) + isatty(STDOUT_FILENO) + isatty(STDERR_FILENO); }

std::string process_name() {
    std::array<char, 16> name{};
    prctl(PR_GET_NAME, name.data());
    return printable(name.data());
}

// How one child's life ended: with the program, in a crash, or with neither and so in a planned restart.
struct ChildExit {
    std::optional<ExitCode> code = std::nullopt;
    std::optional<std::string> crash = std::nullopt;
};

class Supervisor {
public:
    explicit Supervisor(const Supervision& supervision)
        : supervision_(supervision),
          briefing_{.supervisor = getpid(), .process_name = process_name(), .orders = supervision.orders} {}

    ExitCode run() {
        for (unsigned crashes = 0;; ++briefing_.restarts) {
            const auto birth = std::chrono::steady_clock::now();
            mask(SIG_BLOCK, {SIGINT, SIGTERM, SIGHUP, SIGCHLD});
            const ChildExit ended = run_child();
            if (ended.code) return *ended.code;
            mask(SIG_UNBLOCK, {SIGINT, SIGTERM});

            if (std::chrono::steady_clock::now() - birth > life_that_ends_a_row) crashes = 0;
            if (!ended.crash) continue;
            const bool gives_up = ++crashes == max_crashes_in_a_row;
            announce(fmt::format("The miner process {}; {}", *ended.crash,
                                 gives_up ? "it keeps failing, so this is the end" : "restarting"));
            if (gives_up) return ExitCode::internal_failure;
            std::this_thread::sleep_for(supervision_.round * (1 << crashes) / 2);
        }
    }

private:
    // Returns the socket on which the child has been briefed, and on which its checkpoints come.
    Descriptor start_child(const std::string& crash = "") {
        std::array<int, 2> ends{};
        checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), "socketpair");
        Descriptor socket{ends[0]};
        checked(fcntl(socket.get(), F_SETFD, FD_CLOEXEC), "fcntl");
        spawn(Descriptor{ends[1]});

        briefing_.crash = crash;
        dprintf(socket.get(), "%s", briefing_.text().c_str());
        shutdown(socket.get(), SHUT_WR);
        checked(fcntl(socket.get(), F_SETFL, O_NONBLOCK), "fcntl");
        return socket;
    }

    void spawn(const Descriptor& childs_socket) {
        setenv(SupervisorLink::variable, std::to_string(childs_socket.get()).c_str(), 1);
        std::vector<std::string> arguments = supervision_.arguments;
        const int error = posix_spawn(&child_, supervision_.program.c_str(), nullptr, nullptr,
                                      pointers_to(arguments).data(), environ);
        if (error != 0)
            throw std::system_error(error, std::generic_category(), "cannot start the miner process");
    }

    // Through a child, so that a log which nobody reads cannot hold up the restart.
    void announce(const std::string& crash) {
        const Descriptor socket = start_child(crash);
        if (!reap(3s)) kill_child();
    }

    ChildExit run_child() {
        const Descriptor socket = start_child();
        unfinished_line_.clear();
        ChildExit ended = watch(socket.get());
        read_checkpoints(socket.get());
        return ended;
    }

    // Counts rounds, not time, so that being suspended does not look like a silent child.
    ChildExit watch(int socket) {
        const sigset_t watched = set_of({SIGINT, SIGTERM, SIGHUP, SIGCHLD});
        const Descriptor signals{checked(signalfd(-1, &watched, SFD_CLOEXEC), "signalfd")};
        std::array<pollfd, 2> sources{{{socket, POLLIN, 0}, {signals.get(), POLLIN, 0}}};
        auto round_began = std::chrono::steady_clock::now();
        for (unsigned silence = 0; silence < supervision_.silent_rounds;) {
            poll(sources.data(), sources.size(), static_cast<int>(supervision_.round.count()));
            // A child closes its end as it exits, which in the driver may take long.
            if ((sources[0].revents & POLLHUP) != 0) sources[0].fd = -1;
            // A signal cuts the wait short, but not the round.
            if (const auto now = std::chrono::steady_clock::now(); now - round_began >= supervision_.round) {
                round_began = now;
                ++silence;
            }
            if (read_checkpoints(socket)) silence = 0;

            const int signal = take_signal({SIGINT, SIGTERM, SIGHUP, SIGCHLD}, 0s);
            if (signal == SIGINT || signal == SIGTERM) return interrupt(signal);
            if (terminal_has_just_closed() && signal == SIGHUP) return interrupt(SIGTERM);
            if (signal == SIGHUP) kill(child_, SIGHUP);
            if (const std::optional<int> status = reap(0s)) return exit_for(*status);
        }
        kill_child();
        return {.crash = "stopped answering"};
    }

    // Must be asked every round. A miner that has outlived its terminal takes a later SIGHUP for a reload.
    bool terminal_has_just_closed() {
        const auto now = std::chrono::steady_clock::now();
        if (open_terminals() < terminals_at_start_) return now - terminals_last_seen_ < 10s;
        terminals_last_seen_ = now;
        return false;
    }

    ChildExit exit_for(int status) const {
        if (WIFSIGNALED(status))
            return {.crash = fmt::format("ended with '{}'", strsignal(WTERMSIG(status)))};
        if (WEXITSTATUS(status) == SupervisorLink::restart_status) return {};
        const auto code = static_cast<ExitCode>(WEXITSTATUS(status));
        if (code == ExitCode::internal_failure) return {.crash = "could not go on"};
        return {.code = code};
    }

    ChildExit interrupt(int signal) const {
        kill(child_, signal);
        if (!reap(600ms)) kill_child();
        return {.code = ExitCode::interrupted};
    }

    // A process that is stuck in the driver may outlast even this.
    void kill_child() const {
        kill(child_, SIGKILL);
        reap(200ms);
    }

    std::optional<int> reap(std::chrono::milliseconds timeout) const {
        const auto deadline = std::chrono::steady_clock::now() + timeout;
        int status = 0;
        while (waitpid(child_, &status, WNOHANG) != child_) {
            if (take_signal({SIGCHLD}, deadline - std::chrono::steady_clock::now()) == 0) return std::nullopt;
        }
        return status;
    }

    // False if nothing has come.
    bool read_checkpoints(int socket) {
        const std::string arrived = read_available(socket);
        for (const char character : arrived) {
            if (character == '\n') {
                briefing_.checkpoint = std::exchange(unfinished_line_, "");
            } else {
                unfinished_line_ += character;
            }
        }
        return !arrived.empty();
    }

    const Supervision& supervision_;
    const int terminals_at_start_ = open_terminals();
    std::chrono::steady_clock::time_point terminals_last_seen_ = std::chrono::steady_clock::now();
    pid_t child_ = 0;
    Briefing briefing_;
    std::string unfinished_line_;
};

}  // namespace

ExitCode supervise(const Supervision& supervision) {
    // If it was inherited as ignored, children would vanish without a status.
    std::signal(SIGCHLD, SIG_DFL);
    // Here and in the children, a closed pipe or a file at its size limit must fail the write, not end the
    // process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return Supervisor{supervision}.run();
}

}  // namespace lodeminer::app
