#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "lodeminer/bytes.hpp"

namespace lodeminer::app {

// What the supervisor tells a new child, a line for each.
struct Briefing {
    pid_t supervisor = 0;
    std::string process_name;
    u64 restarts = 0;
    std::string crash;       // if there is one, this child is only to log it
    std::string checkpoint;  // the last that an earlier child sent, if any
    std::string orders;

    std::string text() const;
};

// A child's connection to the supervisor. The child starts with SIGINT, SIGTERM and SIGHUP blocked, and is
// killed when the supervisor dies.
class SupervisorLink {
public:
    // It holds the number of the child's socket.
    static constexpr const char* variable = "LODEMINER_SUPERVISOR";
    static constexpr int restart_status = 75;

    // None in a process that no supervisor started. Call it before any thread starts.
    static std::optional<SupervisorLink> inherited();

    const Briefing& briefing() const { return briefing_; }
    // One line for the next child, and a sign of life. One thread may call it at a time.
    void send_checkpoint(const std::string& checkpoint) const;
    // Ends this process and has another started at once.
    [[noreturn]] static void restart();

private:
    explicit SupervisorLink(int socket);

    int socket_;
    Briefing briefing_;
};

}  // namespace lodeminer::app
