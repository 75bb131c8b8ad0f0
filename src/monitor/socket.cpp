#include "monitor/socket.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <memory>
#include <system_error>

#include "support/text.hpp"

namespace lodeminer::monitor {
namespace {

// Room for any address that the system fills in.
struct SocketAddress {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

    Endpoint endpoint() {
        std::array<char, NI_MAXHOST> host{};
        std::array<char, NI_MAXSERV> port{};
        getnameinfo(get(), size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV);
        return {.address = host.data(), .port = parse_decimal<std::uint16_t>(port.data()).value_or(0)};
    }
};

}  // namespace

Listener listen_on(const Endpoint& endpoint, std::string_view purpose) {
    const auto failure = [&](int cause) {
        return std::system_error(cause, std::generic_category(),
                                 fmt::format("Cannot listen on {} for {}", endpoint.text(), purpose));
    };
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(endpoint.address.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found) != 0) {
        throw failure(EINVAL);
    }
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> address{found, freeaddrinfo};

    Descriptor listener{socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    // Without this, a restarted miner would find the port held by its own closed connections.
    constexpr int reuse = 1;
    SocketAddress bound;
    if (listener.get() < 0 ||
        setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
        bind(listener.get(), address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0 ||
        getsockname(listener.get(), bound.get(), &bound.size) != 0) {
        throw failure(errno);
    }
    return {std::move(listener), bound.endpoint()};
}

std::optional<Connection> accept_client(const Listener& listener) {
    SocketAddress peer;
    Descriptor client{accept4(listener.socket.get(), peer.get(), &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    if (client.get() >= 0) return Connection{std::move(client), peer.endpoint().address};
    if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        throw std::system_error(errno, std::generic_category(), "cannot accept a client");
    }
    return std::nullopt;
}

}  // namespace lodeminer::monitor
