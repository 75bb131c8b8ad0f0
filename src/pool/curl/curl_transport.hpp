#pragma once

#include <curl/curl.h>

#include <chrono>
#include <set>

#include "pool/settings.hpp"
#include "pool/transport.hpp"

namespace lodeminer::pool {

class CurlStream;

// The real network, on one libcurl multi handle. It must outlive its streams and exchanges.
class CurlTransport final : public Transport {
public:
    explicit CurlTransport(TransportSettings settings);

    // For the connections and requests still to come.
    void configure(TransportSettings settings) { settings_ = std::move(settings); }

    std::unique_ptr<Stream> connect(const Url& url) override;
    std::unique_ptr<HttpExchange> post(HttpRequest request) override;

    // Sends what is queued, sleeps until something happens or the time is up, and moves every transfer on.
    // A `wake_descriptor` that is readable ends the sleep too.
    void wait(std::chrono::milliseconds longest, std::optional<int> wake_descriptor = std::nullopt);

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    TransportSettings settings_;
    Library library_;
    std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
    std::set<CurlStream*> streams_;
};

}  // namespace lodeminer::pool
