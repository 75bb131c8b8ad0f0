#pragma once

#include "pool/curl/transfer.hpp"

namespace lodeminer::pool {

class CurlExchange final : public HttpExchange {
public:
    CurlExchange(CURLM* multi, const TransportSettings& settings, HttpRequest request);

    std::optional<HttpReply> take_reply() override;

private:
    static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self);
    static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self);

    HttpRequest request_;
    std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
    HttpReply reply_;
    std::size_t header_size_ = 0;
    // Last, so that it stops before what it points to is gone.
    Transfer transfer_;
};

}  // namespace lodeminer::pool
