#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

#include "monitor/socket.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

// What a loop waits for before its next turn: any of the sockets, or the timeout.
struct Interest {
    std::vector<pollfd> sockets;
    std::optional<std::chrono::milliseconds> timeout;
};

// Calls `turn` again and again on a thread of its own, until destroyed. It rests after each turn, so that no
// amount of traffic makes it use more than a tenth of a core. A turn must not block; if it throws, that is
// logged and the loop goes on.
class PollLoop {
public:
    PollLoop(std::function<Interest()> turn, Log log);
    ~PollLoop();

private:
    void run();
    // False once it is time to stop.
    bool wait(Interest interest) const;

    std::function<Interest()> turn_;
    Log log_;
    Descriptor stop_event_;
    std::thread thread_;
};

// What both servers allow their clients.
struct ClientLimits {
    // One more displaces the oldest, so that idle connections cannot lock anyone out.
    std::size_t connections = 64;
    // From connecting to having taken the whole reply.
    std::chrono::milliseconds lifetime{10'000};
};

// How often a server with clients looks for those whose time is up.
constexpr std::chrono::milliseconds sweep_interval{250};

}  // namespace lodeminer::monitor
