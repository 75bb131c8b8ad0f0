#include "pool/curl/transfer.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace lodeminer::pool {

Transfer::Transfer(CURLM* multi, const TransportSettings& settings, const Url& url) : multi_(multi) {
    if (!handle_) throw std::bad_alloc();
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, error_.data());
    // libcurl knows no Stratum, but connects to it as it would to a web server.
    set(CURLOPT_URL, ((url.tls ? "https://" : "http://") + url.host_and_port() + url.path).c_str());
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_NOSIGNAL, 1L);
    // Without this, dropping a transfer waits for its name look-up, however long that hangs.
    set(CURLOPT_QUICK_EXIT, 1L);
    // libcurl shares this time among a host's addresses, so a dead first one does not use up the login's.
    set(CURLOPT_CONNECTTIMEOUT, 20L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    use_proxy(settings.proxy);
    use_trust(settings);
}

Transfer::~Transfer() { curl_multi_remove_handle(multi_, handle()); }

// Empty strings keep libcurl from consulting the environment.
void Transfer::use_proxy(const std::string& proxy) {
    const Proxy parsed = proxy.empty() ? Proxy{} : parse_proxy(proxy);
    set(CURLOPT_PROXY, parsed.address.c_str());
    set(CURLOPT_NOPROXY, "");
    if (!parsed.user) return;
    // Kept out of the address, which libcurl's errors quote.
    set(CURLOPT_PROXYUSERNAME, parsed.user->c_str());
    set(CURLOPT_PROXYPASSWORD, parsed.password.value_or("").c_str());
}

void Transfer::use_trust(const TransportSettings& settings) {
    if (!settings.certificate_file.empty()) {
        set(CURLOPT_CAINFO, settings.certificate_file.c_str());
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        // An HTTPS proxy has settings of its own. The system's folder of certificates stays in them.
        set(CURLOPT_PROXY_CAINFO, settings.certificate_file.c_str());
    }
    if (settings.pinned_key.empty()) {
        // With an HTTPS proxy there are two handshakes, and the watch cannot tell them apart.
        if (!lower_case(trimmed(settings.proxy)).starts_with("https:")) self_signed_.attach(handle());
        return;
    }
    set(CURLOPT_PINNEDPUBLICKEY, settings.pinned_key.c_str());
    // libcurl checks the key whatever these say, and only its holder can finish the handshake.
    set(CURLOPT_SSL_VERIFYPEER, 0L);
    set(CURLOPT_SSL_VERIFYHOST, 0L);
}

void Transfer::start() {
    const CURLMcode code = curl_multi_add_handle(multi_, handle());
    if (code != CURLM_OK) throw ConnectionError(curl_multi_strerror(code));
}

void Transfer::collect_results(CURLM* multi) {
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(multi, &left)) {
        void* transfer = nullptr;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        static_cast<Transfer*>(transfer)->result_ = message->data.result;
    }
}

std::string Transfer::explain(CURLcode code) const {
    std::string cause = error_[0] != '\0' ? error_.data() : curl_easy_strerror(code);
    if (code != CURLE_PEER_FAILED_VERIFICATION) return cause;
    if (self_signed_.pin().empty()) return cause + " (for a self-signed pool, see --cert)";
    return cause + "; if the pool confirms this key, add --pinned-key " + self_signed_.pin() +
           ", or see --cert";
}

void Transfer::fail(CURLcode code) const {
    constexpr std::array misunderstandings{CURLE_SSL_CONNECT_ERROR,    CURLE_GOT_NOTHING,
                                           CURLE_UNSUPPORTED_PROTOCOL, CURLE_WEIRD_SERVER_REPLY,
                                           CURLE_RECV_ERROR,           CURLE_SEND_ERROR};
    const bool handshake_hung = code == CURLE_OPERATION_TIMEDOUT && self_signed_.has_seen_handshake();
    if (handshake_hung || std::ranges::contains(misunderstandings, code)) throw NoValidAnswer(explain(code));
    throw ConnectionError(explain(code));
}

}  // namespace lodeminer::pool
