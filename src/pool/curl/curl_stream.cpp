#include "pool/curl/curl_stream.hpp"

#include <utility>

#include "pool/limits.hpp"

namespace lodeminer::pool {

CurlStream::CurlStream(CURLM* multi, const TransportSettings& settings, const Url& url,
                       std::set<CurlStream*>& streams)
    : transfer_(multi, settings, url), streams_(streams) {
    transfer_.set(CURLOPT_CONNECT_ONLY, 1L);
    transfer_.set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    transfer_.set(CURLOPT_SSL_ENABLE_ALPN, 0L);
    transfer_.start();
    streams_.insert(this);
}

CurlStream::~CurlStream() { streams_.erase(this); }

void CurlStream::send(std::string_view text) {
    if (queued_.size() + text.size() <= limits::unsent_bytes) {
        queued_ += text;
    } else if (!ended_) {
        ended_ = "the server does not read what we send";
    }
}

std::string CurlStream::receive() {
    // A server that never pauses must not keep the main loop from its other work.
    constexpr std::size_t most_at_once = std::size_t{1} << 17;
    if (const auto result = transfer_.result(); result && result != CURLE_OK) transfer_.fail(*result);
    std::string text;
    backlog_ = open();
    while (backlog_ && text.size() < most_at_once) {
        std::array<char, 16384> buffer;
        std::size_t size = 0;
        const CURLcode code = curl_easy_recv(transfer_.handle(), buffer.data(), buffer.size(), &size);
        backlog_ = code == CURLE_OK && size > 0;
        if (backlog_) {
            text.append(buffer.data(), size);
        } else if (code != CURLE_AGAIN) {
            ended_ = code == CURLE_OK ? "closed by the server" : transfer_.explain(code);
        }
    }
    if (text.empty() && ended_) throw NoValidAnswer(*ended_);
    return text;
}

void CurlStream::flush() {
    while (open()) {
        if (sent_ == sending_.size()) {
            sending_ = std::exchange(queued_, {});
            sent_ = 0;
            if (sending_.empty()) return;
        }
        std::size_t size = 0;
        const CURLcode code =
            curl_easy_send(transfer_.handle(), sending_.data() + sent_, sending_.size() - sent_, &size);
        if (code == CURLE_AGAIN) return;
        if (code != CURLE_OK) ended_ = transfer_.explain(code);
        sent_ += size;
    }
}

std::optional<curl_waitfd> CurlStream::wait_descriptor() const {
    curl_socket_t socket = CURL_SOCKET_BAD;
    if (open()) curl_easy_getinfo(transfer_.handle(), CURLINFO_ACTIVESOCKET, &socket);
    if (socket == CURL_SOCKET_BAD) return std::nullopt;
    const int events = CURL_WAIT_POLLIN | (sent_ < sending_.size() ? CURL_WAIT_POLLOUT : 0);
    return curl_waitfd{socket, static_cast<short>(events), 0};
}

}  // namespace lodeminer::pool
