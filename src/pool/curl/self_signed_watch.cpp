#include "pool/curl/self_signed_watch.hpp"

#include <openssl/sha.h>
#include <openssl/ssl.h>

#include <array>
#include <string_view>

namespace lodeminer::pool {
namespace {

std::string pin_of(const X509* certificate) {
    unsigned char* key = nullptr;
    const int size = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &key);
    if (size <= 0) return "";
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(key, static_cast<std::size_t>(size), digest.data());
    OPENSSL_free(key);
    std::array<unsigned char, 2 * SHA256_DIGEST_LENGTH> base64{};
    const int length = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
    return "sha256//" + std::string{base64.begin(), base64.begin() + length};
}

}  // namespace

void SelfSignedWatch::attach(CURL* handle) {
    const char* library = curl_version_info(CURLVERSION_NOW)->ssl_version;
    if (library == nullptr || !std::string_view{library}.starts_with("OpenSSL/")) return;
    curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, on_context);
    curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, this);
}

CURLcode SelfSignedWatch::on_context(CURL* /*handle*/, void* context, void* self) {
    auto* tls = static_cast<SSL_CTX*>(context);
    SSL_CTX_up_ref(tls);
    // libcurl may keep the connection for another transfer, so the callback must go when the watch does.
    static_cast<SelfSignedWatch*>(self)->contexts_.emplace_back(tls, [](SSL_CTX* held) {
        SSL_CTX_set_cert_verify_callback(held, nullptr, nullptr);
        SSL_CTX_free(held);
    });
    SSL_CTX_set_cert_verify_callback(tls, verify, self);
    return CURLE_OK;
}

int SelfSignedWatch::verify(X509_STORE_CTX* chain, void* self) {
    const int verdict = X509_verify_cert(chain);
    const int fault = X509_STORE_CTX_get_error(chain);
    if (fault == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT || fault == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN) {
        static_cast<SelfSignedWatch*>(self)->pin_ = pin_of(X509_STORE_CTX_get0_cert(chain));
    }
    return verdict > 0 ? 1 : 0;
}

}  // namespace lodeminer::pool
