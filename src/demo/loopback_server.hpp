#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "support/descriptor.hpp"

namespace lodeminer::demo {

using Time = std::chrono::steady_clock::time_point;

// The server's side of one connection.
class Conversation {
public:
    virtual ~Conversation() = default;

    // Called when something has arrived, and every few milliseconds. Takes what it understands from the front
    // of `input` and appends to `output`. Returning false, or throwing, hangs up.
    virtual bool talk(std::string& input, std::string& output, Time now) = 0;
};

// Accepts TCP connections on 127.0.0.1 and runs their conversations, all on one thread, until destroyed.
class LoopbackServer {
public:
    using Greeter = std::function<std::unique_ptr<Conversation>(Time now)>;

    // Port 0 takes any free one. Throws std::system_error if it cannot listen.
    LoopbackServer(unsigned port, Greeter greet);

    unsigned port() const { return port_; }

private:
    void serve(const std::stop_token& stop) const;

    Greeter greet_;
    Descriptor listener_;
    unsigned port_;
    std::jthread thread_;
};

}  // namespace lodeminer::demo
