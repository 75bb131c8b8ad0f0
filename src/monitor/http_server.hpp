#pragma once

#include <functional>
#include <memory>
#include <string>

#include "monitor/network.hpp"

namespace lodeminer::monitor {

struct Page {
    unsigned status = 200;
    std::string_view type = "text/plain; charset=utf-8";
    std::string body;
};

// Answers GET and HEAD, one request per connection, until destroyed. On a loopback address it refuses
// requests meant for another host: that is how a web page would reach it, by pointing a name of its own at
// 127.0.0.1.
class HttpServer {
public:
    using Site = std::function<Page(std::string_view path)>;

    // For a request's line and headers, and the reply's headers.
    static constexpr std::size_t max_header_memory = 32 << 10;

    // Throws std::runtime_error if the server does not start.
    HttpServer(Listener listener, Site site, const Log& log, ClientLimits limits = {});
    ~HttpServer();

    const Endpoint& endpoint() const { return endpoint_; }

private:
    class Daemon;

    Endpoint endpoint_;
    std::unique_ptr<Daemon> daemon_;
};

}  // namespace lodeminer::monitor
