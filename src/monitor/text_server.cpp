#include "monitor/text_server.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace lodeminer::monitor {
namespace {

bool must_wait() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

TextServer::TextServer(Listener listener, AccessPolicy policy, TextCommands commands, const Log& log,
                       ClientLimits limits)
    : listener_(std::move(listener)),
      policy_(std::move(policy)),
      commands_(std::move(commands)),
      limits_(limits),
      loop_([this] { return turn(); }, log) {}

Interest TextServer::turn() {
    for (Client& client : clients_) serve(client);
    const auto now = std::chrono::steady_clock::now();
    std::erase_if(clients_,
                  [&](const Client& client) { return client.stage == Stage::done || now > client.deadline; });
    accept_clients();

    Interest interest{.sockets = {{.fd = listener_.socket.get(), .events = POLLIN}}};
    for (const Client& client : clients_) {
        const short events = client.stage == Stage::writing ? POLLOUT : POLLIN;
        interest.sockets.push_back({.fd = client.socket.get(), .events = events});
        interest.timeout = sweep_interval;
    }
    return interest;
}

void TextServer::accept_clients() {
    // No more than fit, so that each is served once before it can be displaced.
    for (std::size_t accepted = 0; accepted < limits_.connections; ++accepted) {
        std::optional<Connection> connection = accept_client(listener_);
        if (!connection) return;
        const Access access = policy_.access_of(connection->client_address);
        if (access == Access::none) continue;
        if (clients_.size() == limits_.connections) clients_.pop_front();
        clients_.push_back({.socket = std::move(connection->socket),
                            .access = access,
                            .deadline = std::chrono::steady_clock::now() + limits_.lifetime});
    }
}

void TextServer::serve(Client& client) {
    if (client.stage != Stage::writing) read(client);
    if (client.stage == Stage::writing) write(client);
}

// Reads on after the reply, because closing with input unread resets the connection and can lose the reply.
void TextServer::read(Client& client) {
    std::array<char, max_request_size + 1> buffer{};
    const ssize_t size = recv(client.socket.get(), buffer.data(), buffer.size(), 0);
    if (size < 0 && must_wait()) return;
    std::string& request = client.request;
    if (size < 0 || (size == 0 && (client.stage != Stage::reading || request.empty())))
        client.stage = Stage::done;
    if (client.stage != Stage::reading) return;

    const bool came_at_once = request.empty();
    request.append(buffer.data(), static_cast<std::size_t>(size));
    const bool is_too_long =
        std::min(request.find('\n'), request.size()) > max_request_size || request.size() > max_header_size;
    if (!is_too_long && size > 0 && TextRequest::is_unfinished(request, came_at_once)) return;
    client.stage = Stage::writing;
    if (!is_too_long) client.reply = commands_.answer(request, client.access);
}

void TextServer::write(Client& client) {
    std::string& bytes = client.reply.bytes;
    const ssize_t sent = send(client.socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && must_wait()) return;
    bytes.erase(0, sent < 0 ? bytes.size() : static_cast<std::size_t>(sent));
    if (!bytes.empty()) return;
    shutdown(client.socket.get(), SHUT_WR);
    client.stage = Stage::closing;
    if (client.reply.afterwards) client.reply.afterwards();
}

}  // namespace lodeminer::monitor
