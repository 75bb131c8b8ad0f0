#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pool/url.hpp"

// All that the protocols know of the network. No call waits, and destroying an object ends its traffic.
namespace lodeminer::pool {

// The server cannot be reached or has stopped making sense. Another attempt may succeed.
class ConnectionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Something is there, but it has not answered in the URL's protocol.
class NoValidAnswer : public ConnectionError {
public:
    using ConnectionError::ConnectionError;
};

class Stream {
public:
    virtual ~Stream() = default;

    // Nothing leaves before the connection is made and, with TLS, the server verified.
    virtual void send(std::string_view text) = 0;
    // What has arrived, if anything. Throws ConnectionError once the stream has ended and all has been read.
    virtual std::string receive() = 0;
};

struct HttpRequest {
    Url url;
    std::string user;
    std::string password;
    std::vector<std::string> headers;  // "Name: value"
    std::string body;                  // if empty, the request is a GET
    std::size_t max_reply_size = 0;
};

struct HttpReply {
    long status = 0;
    std::map<std::string, std::string, std::less<>> headers;  // names in lower case
    std::string body;
};

// One request. Redirects are reported, not followed.
class HttpExchange {
public:
    virtual ~HttpExchange() = default;

    // Gives the reply once, when it is complete. Throws ConnectionError if there will be none.
    virtual std::optional<HttpReply> take_reply() = 0;
};

class Transport {
public:
    virtual ~Transport() = default;

    virtual std::unique_ptr<Stream> connect(const Url& url) = 0;
    virtual std::unique_ptr<HttpExchange> post(HttpRequest request) = 0;
};

}  // namespace lodeminer::pool
