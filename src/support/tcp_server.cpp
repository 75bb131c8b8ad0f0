#include "support/tcp_server.hpp"

#include <asio/detached.hpp>
#include <asio/experimental/awaitable_operators.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/multiple_exceptions.hpp>
#include <asio/redirect_error.hpp>
#include <asio/write.hpp>
#include <deque>

#include "support/event_thread.hpp"

namespace lodeminer {
namespace {

using namespace std::chrono_literals;
using namespace asio::experimental::awaitable_operators;
using asio::use_awaitable;
using asio::ip::tcp;

constexpr std::size_t max_input = std::size_t{1} << 22;

tcp::endpoint asio_endpoint(const Endpoint& endpoint) {
    return {asio::ip::make_address(endpoint.address), endpoint.port};
}

// Appends what has arrived within a tick. False at the end of the input.
asio::awaitable<bool> receive(tcp::socket* socket, std::string* input) {
    co_await (socket->async_wait(tcp::socket::wait_read, use_awaitable) || async_sleep(20ms));
    std::array<char, 16384> buffer{};
    asio::error_code error;
    input->append(buffer.data(), socket->read_some(asio::buffer(buffer), error));
    co_return !error || error == asio::error::would_block;
}

asio::awaitable<void> converse(std::shared_ptr<tcp::socket> socket,
                               std::unique_ptr<Conversation> conversation, Log log) {
    try {
        socket->non_blocking(true);
        socket->set_option(tcp::no_delay{true});
        std::string input;
        for (bool talking = true; talking && input.size() <= max_input;) {
            std::string output;
            talking = co_await receive(socket.get(), &input);
            if (!socket->is_open()) co_return;  // it has been displaced
            if (!talking) conversation->on_end_of_input(input, output);
            talking = talking && conversation->talk(input, output, std::chrono::steady_clock::now());
            if (!output.empty()) co_await asio::async_write(*socket, asio::buffer(output), use_awaitable);
        }
        conversation->on_hang_up();
        // Closing with input unread would reset the connection, and could lose the reply.
        socket->shutdown(tcp::socket::shutdown_send);
        while (co_await receive(socket.get(), &input)) input.clear();
    } catch (const std::system_error&) {
        co_return;  // the client has gone
    } catch (const asio::multiple_exceptions&) {
        co_return;  // its time is up, which cancels both waits in receive()
    } catch (const std::exception& error) {
        log.warning("Closing a client's connection: {}", error.what());
    }
}

}  // namespace

std::string Endpoint::text() const {
    return address.contains(':') ? fmt::format("[{}]:{}", address, port)
                                 : fmt::format("{}:{}", address, port);
}

Listener listen_on(const Endpoint& endpoint, std::string_view purpose) {
    try {
        asio::io_context context;
        // It reuses the address, or a restarted miner would find the port held by its own closed connections.
        tcp::acceptor acceptor{context, asio_endpoint(endpoint)};
        const tcp::endpoint bound = acceptor.local_endpoint();
        return {Descriptor{acceptor.release()}, {bound.address().to_string(), bound.port()}};
    } catch (const std::system_error& error) {
        throw std::system_error(error.code().value(), std::generic_category(),
                                fmt::format("Cannot listen on {} for {}", endpoint.text(), purpose));
    }
}

class TcpServer::Acceptor {
public:
    Acceptor(Listener listener, Greeter greet, Log log, ClientLimits limits)
        : greet_(std::move(greet)),
          log_(std::move(log)),
          limits_(limits),
          acceptor_(context_, asio_endpoint(listener.endpoint).protocol(), listener.socket.release()),
          thread_(context_, accept_clients(), limits.core_share) {}

private:
    asio::awaitable<void> accept_clients() {
        while (true) {
            const auto socket = std::make_shared<tcp::socket>(context_);
            tcp::endpoint client;
            asio::error_code error;
            co_await acceptor_.async_accept(*socket, client, asio::redirect_error(use_awaitable, error));
            if (error) {
                log_.warning("Cannot accept a client: {}", error.message());
                co_await async_sleep(1s);
            } else if (std::unique_ptr<Conversation> conversation = greet_(client.address().to_string())) {
                admit(socket, std::move(conversation));
            }
        }
    }

    void admit(const std::shared_ptr<tcp::socket>& socket, std::unique_ptr<Conversation> conversation) {
        std::erase_if(clients_, [](const std::weak_ptr<tcp::socket>& client) { return client.expired(); });
        if (clients_.size() == limits_.connections) {
            clients_.front().lock()->close();
            clients_.pop_front();
        }
        clients_.push_back(socket);
        asio::co_spawn(context_,
                       converse(socket, std::move(conversation), log_) || async_sleep(limits_.lifetime),
                       asio::detached);
    }

    const Greeter greet_;
    const Log log_;
    const ClientLimits limits_;
    asio::io_context context_;
    tcp::acceptor acceptor_;
    std::deque<std::weak_ptr<tcp::socket>> clients_;  // oldest first
    EventThread thread_;
};

TcpServer::TcpServer(Listener listener, Greeter greet, Log log, ClientLimits limits)
    : endpoint_(listener.endpoint),
      acceptor_(std::make_unique<Acceptor>(std::move(listener), std::move(greet), std::move(log), limits)) {}

TcpServer::~TcpServer() = default;

}  // namespace lodeminer
