#pragma once

#include "monitor/text_commands.hpp"
#include "support/tcp_server.hpp"

namespace lodeminer::monitor {

constexpr std::size_t max_text_request_size = 1024;

// Makes a TcpServer serve the text API, one command to a connection.
TcpServer::Greeter text_api(AccessPolicy policy, TextCommands commands);

}  // namespace lodeminer::monitor
