#pragma once

#include <curl/curl.h>
#include <openssl/types.h>

#include <memory>
#include <string>
#include <vector>

namespace lodeminer::pool {

// Notes the key of a server whose certificate is refused as self-signed, which libcurl does not tell. It
// changes no verdict.
class SelfSignedWatch {
public:
    SelfSignedWatch() = default;
    SelfSignedWatch(const SelfSignedWatch&) = delete;
    SelfSignedWatch& operator=(const SelfSignedWatch&) = delete;

    // Does nothing unless libcurl uses OpenSSL.
    void attach(CURL* handle);

    bool has_seen_handshake() const { return !contexts_.empty(); }
    // As --pinned-key takes it. Empty if no such certificate was seen.
    const std::string& pin() const { return pin_; }

private:
    static CURLcode on_context(CURL* handle, void* context, void* self);
    static int verify(X509_STORE_CTX* chain, void* self);

    std::vector<std::shared_ptr<SSL_CTX>> contexts_;
    std::string pin_;
};

}  // namespace lodeminer::pool
