#include "demo/loopback_server.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <list>
#include <system_error>
#include <vector>

namespace lodeminer::demo {
namespace {

constexpr int tick_milliseconds = 20;
constexpr std::size_t max_peers = 256;
constexpr std::size_t max_buffered = std::size_t{1} << 22;
constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

void enable(const Descriptor& socket, int level, int option) {
    const int on = 1;
    setsockopt(socket.get(), level, option, &on, sizeof on);
}

unsigned listen_on_loopback(const Descriptor& socket, unsigned port) {
    sockaddr_in address{AF_INET, htons(static_cast<in_port_t>(port)), {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    enable(socket, SOL_SOCKET, SO_REUSEADDR);
    if (bind(socket.get(), generic, size) != 0 || listen(socket.get(), SOMAXCONN) != 0 ||
        getsockname(socket.get(), generic, &size) != 0) {
        throw std::system_error(errno, std::generic_category(), "the demo pool cannot listen on 127.0.0.1");
    }
    return ntohs(address.sin_port);
}

class Peer {
public:
    Peer(int descriptor, std::unique_ptr<Conversation> conversation)
        : socket_(descriptor), conversation_(std::move(conversation)) {
        enable(socket_, IPPROTO_TCP, TCP_NODELAY);
    }

    pollfd interest() const {
        return {socket_.get(), static_cast<short>(POLLIN | (output_.empty() ? 0 : POLLOUT)), 0};
    }

    // False once the connection is over.
    bool serve(Time now) {
        try {
            const bool carries_on = receive() && conversation_->talk(input_, output_, now);
            return send() && carries_on && input_.size() + output_.size() <= max_buffered;
        } catch (const std::exception&) {
            return false;
        }
    }

private:
    bool receive() {
        std::array<char, 65536> buffer;
        const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
        if (size > 0) input_.append(buffer.data(), static_cast<std::size_t>(size));
        return size > 0 || (size < 0 && errno == EAGAIN);
    }

    bool send() {
        if (output_.empty()) return true;
        const ssize_t size = ::send(socket_.get(), output_.data(), output_.size(), MSG_NOSIGNAL);
        if (size > 0) output_.erase(0, static_cast<std::size_t>(size));
        return size > 0 || errno == EAGAIN;
    }

    Descriptor socket_;
    std::unique_ptr<Conversation> conversation_;
    std::string input_;
    std::string output_;
};

}  // namespace

LoopbackServer::LoopbackServer(unsigned port, Greeter greet)
    : greet_(std::move(greet)),
      listener_(socket(AF_INET, SOCK_STREAM | socket_flags, 0)),
      port_(listen_on_loopback(listener_, port)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void LoopbackServer::serve(const std::stop_token& stop) const {
    std::list<Peer> peers;
    while (!stop.stop_requested()) {
        std::vector<pollfd> interests{{listener_.get(), POLLIN, 0}};
        for (const Peer& peer : peers) interests.push_back(peer.interest());
        poll(interests.data(), interests.size(), tick_milliseconds);

        const Time now = std::chrono::steady_clock::now();
        if ((interests.front().revents & POLLIN) != 0) {
            const int descriptor = accept4(listener_.get(), nullptr, nullptr, socket_flags);
            if (descriptor >= 0) peers.emplace_back(descriptor, greet_(now));
            if (peers.size() > max_peers) peers.pop_back();
        }
        peers.remove_if([&](Peer& peer) { return !peer.serve(now); });
    }
}

}  // namespace lodeminer::demo
