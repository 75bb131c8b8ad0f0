#pragma once

#include <optional>
#include <string>

#include "monitor/network.hpp"
#include "support/descriptor.hpp"

namespace lodeminer::monitor {

// Neither kind of socket blocks, or passes to another program.
struct Listener {
    Descriptor socket;
    Endpoint endpoint;  // with the port that it really has
};

struct Connection {
    Descriptor socket;
    std::string client_address;
};

// Throws std::system_error, whose message names the endpoint and the `purpose`.
Listener listen_on(const Endpoint& endpoint, std::string_view purpose);

// Nothing if no client is waiting. Throws std::system_error when the system is out of descriptors or memory.
std::optional<Connection> accept_client(const Listener& listener);

}  // namespace lodeminer::monitor
