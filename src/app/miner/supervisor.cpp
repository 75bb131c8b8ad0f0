#include "app/miner/supervisor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "app/process.hpp"
#include "support/descriptor.hpp"

namespace lodeminer::app {
namespace {

using namespace std::chrono_literals;

constexpr int restart_status = 75;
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

// How one child's life ended: with the program, in a crash, or with neither and so in a planned restart.
struct Ending {
    std::optional<ExitCode> exit = std::nullopt;
    std::optional<std::string> crash = std::nullopt;
};

class Supervisor {
public:
    explicit Supervisor(const Supervision& supervision) : supervision_(supervision) {}

    ExitCode run() {
        for (unsigned crashes = 0;; ++restarts_) {
            const auto birth = std::chrono::steady_clock::now();
            mask(SIG_BLOCK, {SIGINT, SIGTERM, SIGHUP, SIGCHLD});
            const Ending ending = run_child();
            if (ending.exit) return *ending.exit;
            mask(SIG_UNBLOCK, {SIGINT, SIGTERM});

            if (std::chrono::steady_clock::now() - birth > life_that_ends_a_row) crashes = 0;
            if (!ending.crash) continue;
            const bool gives_up = ++crashes == max_crashes_in_a_row;
            announce(fmt::format("The miner process {}; {}", *ending.crash,
                                 gives_up ? "it keeps failing, so this is the end" : "restarting"));
            if (gives_up) return ExitCode::internal_failure;
            std::this_thread::sleep_for(supervision_.round * (1 << crashes) / 2);
        }
    }

private:
    void start_child(const std::function<ExitCode()>& life) {
        const pid_t parent = getpid();
        child_ = checked(fork(), "fork");
        if (child_ != 0) return;
        const bool tied = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
        exit_now(tied ? life() : ExitCode::internal_failure);
    }

    // Through a child, so that a log which nobody reads cannot hold up the restart.
    void announce(const std::string& crash) {
        start_child([&] {
            supervision_.on_crash(crash);
            return ExitCode::success;
        });
        if (!reap(3s)) kill_child();
    }

    Ending run_child() {
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
        // Both ends stay open here, so the pipe is readable only when it holds something.
        const Descriptor reports{ends[0]};
        const Descriptor childs_end{ends[1]};
        checked(fcntl(reports.get(), F_SETFL, O_NONBLOCK), "fcntl");

        start_child([&] { return supervision_.child(Lifeline{childs_end.get(), memento_, restarts_}); });
        unfinished_report_.clear();
        Ending ending = watch(reports.get());
        read_reports(reports.get());
        return ending;
    }

    // Counts rounds, not time, so that being suspended does not look like a silent child.
    Ending watch(int reports) {
        const sigset_t watched = set_of({SIGINT, SIGTERM, SIGHUP, SIGCHLD});
        const Descriptor signals{checked(signalfd(-1, &watched, SFD_CLOEXEC), "signalfd")};
        auto round_began = std::chrono::steady_clock::now();
        for (unsigned silence = 0; silence < supervision_.silent_rounds;) {
            std::array<pollfd, 2> sources{{{reports, POLLIN, 0}, {signals.get(), POLLIN, 0}}};
            poll(sources.data(), sources.size(), static_cast<int>(supervision_.round.count()));
            // A signal cuts the wait short, but not the round.
            if (const auto now = std::chrono::steady_clock::now(); now - round_began >= supervision_.round) {
                round_began = now;
                ++silence;
            }
            if (read_reports(reports)) silence = 0;

            const int signal = take_signal({SIGINT, SIGTERM, SIGHUP, SIGCHLD}, 0s);
            if (signal == SIGINT || signal == SIGTERM) return interrupt(signal);
            if (terminal_has_just_closed() && signal == SIGHUP) return interrupt(SIGTERM);
            if (signal == SIGHUP) kill(child_, SIGHUP);
            if (const std::optional<int> status = reap(0s)) return ending_for(*status);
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

    Ending ending_for(int status) const {
        if (WIFSIGNALED(status))
            return {.crash = fmt::format("ended with '{}'", strsignal(WTERMSIG(status)))};
        if (WEXITSTATUS(status) == restart_status) return {};
        const auto code = static_cast<ExitCode>(WEXITSTATUS(status));
        if (code == ExitCode::internal_failure) return {.crash = "could not go on"};
        return {.exit = code};
    }

    Ending interrupt(int signal) const {
        kill(child_, signal);
        if (!reap(600ms)) kill_child();
        return {.exit = ExitCode::interrupted};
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

    bool read_reports(int reports) {
        bool heard = false;
        std::array<char, 4096> block{};
        for (ssize_t size = 0; (size = read(reports, block.data(), block.size())) > 0; heard = true) {
            for (const char character : std::string_view(block.data(), size)) {
                unfinished_report_ += character;
                if (character == '\n') memento_ = std::exchange(unfinished_report_, "");
            }
        }
        return heard;
    }

    const Supervision& supervision_;
    const int terminals_at_start_ = open_terminals();
    std::chrono::steady_clock::time_point terminals_last_seen_ = std::chrono::steady_clock::now();
    pid_t child_ = 0;
    u64 restarts_ = 0;
    std::string memento_;
    std::string unfinished_report_;
};

}  // namespace

void Lifeline::report(const std::string& memento) const { dprintf(pipe_, "%s\n", memento.c_str()); }

int Lifeline::wait_for_signal(std::chrono::nanoseconds timeout) {
    return take_signal({SIGINT, SIGTERM, SIGHUP}, timeout);
}

void Lifeline::restart() { std::_Exit(restart_status); }

ExitCode supervise(const Supervision& supervision) {
    // If it was inherited as ignored, children would vanish without a status.
    std::signal(SIGCHLD, SIG_DFL);
    return Supervisor{supervision}.run();
}

}  // namespace lodeminer::app
