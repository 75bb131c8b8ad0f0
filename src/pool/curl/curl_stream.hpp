#pragma once

#include <set>

#include "pool/curl/transfer.hpp"

namespace lodeminer::pool {

// A connection that libcurl makes, through any proxy and TLS, and then leaves to us.
class CurlStream final : public Stream {
public:
    // The stream is a member of `streams` while it exists.
    CurlStream(CURLM* multi, const TransportSettings& settings, const Url& url,
               std::set<CurlStream*>& streams);
    ~CurlStream() override;

    void send(std::string_view text) override;
    std::string receive() override;

    // Writes as much as the socket takes.
    void flush();
    // What to wait for, once connected.
    std::optional<curl_waitfd> wait_descriptor() const;
    // receive() has more to tell, though the socket may show nothing: TLS holds data back.
    bool has_backlog() const { return backlog_ || ended_; }

private:
    bool open() const { return transfer_.result() == CURLE_OK && !ended_; }

    Transfer transfer_;
    std::set<CurlStream*>& streams_;
    // TLS requires an interrupted write to be repeated from the same address, so `sending_` never grows.
    std::string sending_;
    std::size_t sent_ = 0;
    std::string queued_;
    bool backlog_ = false;
    std::optional<std::string> ended_;
};

}  // namespace lodeminer::pool
