#include "monitor/http_server.hpp"

#include <microhttpd.h>
#include <sys/socket.h>

#include <array>
#include <asio/experimental/awaitable_operators.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <deque>
#include <stdexcept>

#include "support/event_thread.hpp"

namespace lodeminer::monitor {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 5> reply_headers{{
    {"Allow", "GET, HEAD"},
    {"Cache-Control", "no-store"},
    {"Connection", "close"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'"},
    {"X-Content-Type-Options", "nosniff"},
}};

MHD_Result send_page(MHD_Connection* connection, Page page) {
    const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response{
        MHD_create_response_from_buffer(page.body.size(), page.body.data(), MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response};
    if (!response) return MHD_NO;
    MHD_add_response_header(response.get(), "Content-Type", std::string{page.type}.c_str());
    for (const auto& [name, value] : reply_headers) MHD_add_response_header(response.get(), name, value);
    return MHD_queue_response(connection, page.status, response.get());
}

}  // namespace

// libmicrohttpd runs in our loop and not on its own thread. Its timeout only measures silence, which a client
// that sends a byte now and then never meets, so we end connections by their age.
class HttpServer::Daemon {
public:
    Daemon(Listener listener, Site site, Log log, ClientLimits limits)
        : site_(std::move(site)),
          log_(std::move(log)),
          limits_(limits),
          loopback_(is_loopback(listener.endpoint.address)),
          // Its own limit leaves room for displaced connections that it has yet to close.
          daemon_(MHD_start_daemon(MHD_USE_EPOLL, 0, nullptr, nullptr, &on_request, this,  //
                                   MHD_OPTION_LISTEN_SOCKET, listener.socket.release(),    //
                                   MHD_OPTION_NOTIFY_CONNECTION, &on_connection, this,     //
                                   MHD_OPTION_CONNECTION_LIMIT, static_cast<unsigned>(2 * limits.connections),
                                   MHD_OPTION_CONNECTION_MEMORY_LIMIT, max_header_memory, MHD_OPTION_END),
                  MHD_stop_daemon) {
        if (!daemon_) throw std::runtime_error("Cannot start the HTTP server on " + listener.endpoint.text());
        thread_.emplace(context_, serve(), limits.core_share);
    }

private:
    struct Client {
        int socket;
        std::chrono::steady_clock::time_point deadline;
    };

    asio::awaitable<void> serve() {
        using namespace asio::experimental::awaitable_operators;
        const int events = MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
        asio::posix::stream_descriptor traffic{context_, dup(events)};
        while (true) {
            MHD_run(daemon_.get());
            end_old_connections();
            co_await (traffic.async_wait(asio::posix::stream_descriptor::wait_read, asio::use_awaitable) ||
                      async_sleep(longest_wait()));
        }
    }

    void end_old_connections() {
        const auto now = std::chrono::steady_clock::now();
        while (!clients_.empty() &&
               (clients_.size() > limits_.connections || now > clients_.front().deadline)) {
            shutdown(clients_.front().socket, SHUT_RDWR);
            clients_.pop_front();
        }
    }

    std::chrono::milliseconds longest_wait() const {
        unsigned long long due = 0;
        if (MHD_get_timeout(daemon_.get(), &due) == MHD_YES) return std::chrono::milliseconds{due};
        return std::chrono::milliseconds{clients_.empty() ? 60'000 : 250};
    }

    static void on_connection(void* self, MHD_Connection* connection, void** /*context*/,
                              MHD_ConnectionNotificationCode event) {
        Daemon& daemon = *static_cast<Daemon*>(self);
        const int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        if (event == MHD_CONNECTION_NOTIFY_STARTED) {
            daemon.clients_.push_back({socket, std::chrono::steady_clock::now() + daemon.limits_.lifetime});
        } else {
            std::erase_if(daemon.clients_, [&](const Client& client) { return client.socket == socket; });
        }
    }

    // Answers as soon as the headers are in, so a request's body is never read.
    static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path, const char* method,
                                 const char* /*version*/, const char* /*body*/, std::size_t* /*body_size*/,
                                 void** /*context*/) {
        const Daemon& daemon = *static_cast<Daemon*>(self);
        try {
            const char* host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
            return send_page(connection, daemon.answer(method, host, path));
        } catch (const std::exception& error) {
            daemon.log_.warning("HTTP: {}", error.what());
            return MHD_NO;
        }
    }

    Page answer(std::string_view method, const char* host, std::string_view path) const {
        if (loopback_ && host != nullptr && !names_loopback(host)) {
            return {.status = MHD_HTTP_FORBIDDEN, .body = "Ask for this server as localhost or 127.0.0.1.\n"};
        }
        if (method != "GET" && method != "HEAD") {
            return {.status = MHD_HTTP_METHOD_NOT_ALLOWED, .body = "This server is read-only.\n"};
        }
        return site_(path);
    }

    Site site_;
    Log log_;
    ClientLimits limits_;
    bool loopback_;
    std::deque<Client> clients_;  // oldest first
    std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> daemon_;
    asio::io_context context_;
    std::optional<EventThread> thread_;
};

HttpServer::HttpServer(Listener listener, Site site, const Log& log, ClientLimits limits)
    : endpoint_(listener.endpoint),
      daemon_(std::make_unique<Daemon>(std::move(listener), std::move(site), log, limits)) {}

HttpServer::~HttpServer() = default;

}  // namespace lodeminer::monitor
