#include "pool/curl/curl_exchange.hpp"

#include <fmt/format.h>

#include "pool/limits.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {

CurlExchange::CurlExchange(CURLM* multi, const TransportSettings& settings, HttpRequest request)
    : request_(std::move(request)), transfer_(multi, settings, request_.url) {
    // Asking leave to send a large body would delay a block by a round trip, or by a second.
    request_.headers.emplace_back("Expect:");
    for (const std::string& header : request_.headers) {
        headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    }
    transfer_.set(CURLOPT_HTTPHEADER, headers_.get());
    if (!request_.body.empty()) {
        transfer_.set(CURLOPT_POSTFIELDS, request_.body.data());
        transfer_.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    }
    if (!request_.user.empty() || !request_.password.empty()) {
        transfer_.set(CURLOPT_USERNAME, request_.user.c_str());
        transfer_.set(CURLOPT_PASSWORD, request_.password.c_str());
    }
    // Nodes of getwork's age give one of their four threads to each open connection, even an idle one, and
    // leave further callers waiting. They hardly ever speak TLS, whose handshake is too dear to repeat.
    transfer_.set(CURLOPT_FORBID_REUSE, request_.url.tls ? 0L : 1L);
    transfer_.set(CURLOPT_HEADERFUNCTION, on_header);
    transfer_.set(CURLOPT_HEADERDATA, this);
    transfer_.set(CURLOPT_WRITEFUNCTION, on_body);
    transfer_.set(CURLOPT_WRITEDATA, this);
    transfer_.start();
}

std::size_t CurlExchange::on_header(char* data, std::size_t, std::size_t size, void* self) {
    auto& exchange = *static_cast<CurlExchange*>(self);
    exchange.header_size_ += size;
    if (exchange.header_size_ > limits::reply_header_size) return 0;
    const std::string_view line{data, size};
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
        exchange.reply_.headers[lower_case(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    }
    return size;
}

std::size_t CurlExchange::on_body(char* data, std::size_t, std::size_t size, void* self) {
    auto& exchange = *static_cast<CurlExchange*>(self);
    if (exchange.reply_.body.size() + size > exchange.request_.max_reply_size) return 0;
    exchange.reply_.body.append(data, size);
    return size;
}

std::optional<HttpReply> CurlExchange::take_reply() {
    const std::optional<CURLcode> result = transfer_.result();
    if (!result) return std::nullopt;
    if (result == CURLE_WRITE_ERROR) {
        throw ConnectionError(fmt::format("the reply is over the limit of {} bytes, or {} of headers",
                                          request_.max_reply_size, limits::reply_header_size));
    }
    if (result != CURLE_OK) transfer_.fail(*result);
    curl_easy_getinfo(transfer_.handle(), CURLINFO_RESPONSE_CODE, &reply_.status);
    return std::move(reply_);
}

}  // namespace lodeminer::pool
