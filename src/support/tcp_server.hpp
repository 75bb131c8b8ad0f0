#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "support/descriptor.hpp"
#include "support/log.hpp"

namespace lodeminer {

struct Endpoint {
    std::string address = "127.0.0.1";  // numeric IPv4 or IPv6, without brackets
    std::uint16_t port = 0;             // 0 lets the system choose
    bool port_named = false;            // by the user, so that failing to get it is an error

    // "127.0.0.1:4068" or "[::1]:4068".
    std::string text() const;
    bool operator==(const Endpoint&) const = default;
};

struct Listener {
    Descriptor socket;
    Endpoint endpoint;  // with the port that it really has
};

// Throws std::system_error, whose message names the endpoint and the `purpose`.
Listener listen_on(const Endpoint& endpoint, std::string_view purpose);

// What a server allows its clients.
struct ClientLimits {
    // One more displaces the oldest, so that idle connections cannot lock anyone out.
    std::size_t connections = 64;
    // From connecting to having taken the whole reply.
    std::chrono::milliseconds lifetime{10'000};
    // For all of them together.
    double core_share = 0.1;
};

// The server's side of one connection. Any member may throw, which closes the connection.
class Conversation {
public:
    using Time = std::chrono::steady_clock::time_point;

    virtual ~Conversation() = default;

    // Called when something has arrived, and every 20 ms. Takes what it understands from the front of `input`
    // and appends to `output`. False hangs up, once the output is sent.
    virtual bool talk(std::string& input, std::string& output, Time now) = 0;
    // The client has sent all that it will. This output is the last.
    virtual void on_end_of_input(const std::string& /*input*/, std::string& /*output*/) {}
    // The last output has been sent.
    virtual void on_hang_up() {}
};

// Accepts connections and runs their conversations, all on one thread, until destroyed.
class TcpServer {
public:
    // Null turns the client away.
    using Greeter = std::function<std::unique_ptr<Conversation>(const std::string& client_address)>;

    TcpServer(Listener listener, Greeter greet, Log log, ClientLimits limits = {});
    ~TcpServer();

    const Endpoint& endpoint() const { return endpoint_; }

private:
    class Acceptor;

    Endpoint endpoint_;
    std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace lodeminer
