#include "pool/curl/curl_transport.hpp"

#include "pool/curl/curl_exchange.hpp"
#include "pool/curl/curl_stream.hpp"

namespace lodeminer::pool {
namespace {

void check(CURLMcode code) {
    if (code != CURLM_OK) throw std::runtime_error(std::string{"libcurl: "} + curl_multi_strerror(code));
}

}  // namespace

CurlTransport::Library::Library() {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw std::runtime_error("libcurl cannot start");
}

CurlTransport::Library::~Library() { curl_global_cleanup(); }

CurlTransport::CurlTransport(TransportSettings settings) : settings_(std::move(settings)) {
    // By default libcurl keeps few idle connections, and a burst of fetches would have to make new ones.
    check(curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, 64L));
}

std::unique_ptr<Stream> CurlTransport::connect(const Url& url) {
    return std::make_unique<CurlStream>(multi_.get(), settings_, url, streams_);
}

std::unique_ptr<HttpExchange> CurlTransport::post(HttpRequest request) {
    return std::make_unique<CurlExchange>(multi_.get(), settings_, std::move(request));
}

void CurlTransport::wait(std::chrono::milliseconds longest, std::optional<int> wake_descriptor) {
    std::vector<curl_waitfd> descriptors;
    if (wake_descriptor) descriptors.push_back({*wake_descriptor, CURL_WAIT_POLLIN, 0});
    for (CurlStream* stream : streams_) {
        stream->flush();
        if (stream->has_backlog()) longest = {};
        if (const auto descriptor = stream->wait_descriptor()) descriptors.push_back(*descriptor);
    }
    check(curl_multi_poll(multi_.get(), descriptors.data(), static_cast<unsigned>(descriptors.size()),
                          static_cast<int>(longest.count()), nullptr));
    int running = 0;
    check(curl_multi_perform(multi_.get(), &running));
    Transfer::collect_results(multi_.get());
}

}  // namespace lodeminer::pool
