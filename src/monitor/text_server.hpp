#pragma once

#include <deque>

#include "monitor/poll_loop.hpp"
#include "monitor/socket.hpp"
#include "monitor/text_commands.hpp"

namespace lodeminer::monitor {

// Serves the text API, one command per connection, until destroyed.
class TextServer {
public:
    static constexpr std::size_t max_request_size = 1024;
    static constexpr std::size_t max_header_size = 32 * 1024;

    TextServer(Listener listener, AccessPolicy policy, TextCommands commands, const Log& log,
               ClientLimits limits = {});

    const Endpoint& endpoint() const { return listener_.endpoint; }

private:
    enum class Stage { reading, writing, closing, done };

    struct Client {
        Descriptor socket;
        Access access;
        std::chrono::steady_clock::time_point deadline;
        Stage stage = Stage::reading;
        std::string request;
        TextReply reply;  // what is left of it
    };

    Interest turn();
    void accept_clients();
    void serve(Client& client);
    void read(Client& client);
    static void write(Client& client);

    Listener listener_;
    AccessPolicy policy_;
    TextCommands commands_;
    ClientLimits limits_;
    std::deque<Client> clients_;  // oldest first
    PollLoop loop_;
};

}  // namespace lodeminer::monitor
