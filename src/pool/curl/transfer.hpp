#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "pool/curl/self_signed_watch.hpp"
#include "pool/settings.hpp"
#include "pool/transport.hpp"

namespace lodeminer::pool {

// A libcurl easy handle, set up with the user's proxy and trust settings.
class Transfer {
public:
    Transfer(CURLM* multi, const TransportSettings& settings, const Url& url);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer();

    // Throws ConnectionError, so that no setting is silently left out.
    template <class Value>
    void set(CURLoption option, Value value) {
        const CURLcode code = curl_easy_setopt(handle(), option, value);
        if (code != CURLE_OK) throw ConnectionError(curl_easy_strerror(code));
    }

    void start();
    // Notes the result of each transfer in `multi` that has ended.
    static void collect_results(CURLM* multi);

    CURL* handle() const { return handle_.get(); }
    std::optional<CURLcode> result() const { return result_; }
    // The cause of a failure, with advice where there is some.
    std::string explain(CURLcode code) const;
    // Throws the ConnectionError that fits.
    [[noreturn]] void fail(CURLcode code) const;

private:
    void use_proxy(const std::string& proxy);
    void use_trust(const TransportSettings& settings);

    CURLM* multi_;
    SelfSignedWatch self_signed_;
    std::array<char, CURL_ERROR_SIZE> error_{};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
    std::optional<CURLcode> result_;
};

}  // namespace lodeminer::pool
