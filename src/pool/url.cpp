#include "pool/url.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <stdexcept>

#include "pool/limits.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

struct Scheme {
    std::string_view name;
    Protocol protocol;
    bool tls;
    unsigned default_port;  // 0 if there is none
};

// The first spelling of each kind is the one shown.
constexpr std::array schemes{
    Scheme{"stratum+tcp", Protocol::stratum, false, 0}, Scheme{"stratum+ssl", Protocol::stratum, true, 0},
    Scheme{"stratum+tls", Protocol::stratum, true, 0},  Scheme{"stratum+tcps", Protocol::stratum, true, 0},
    Scheme{"http", Protocol::http, false, 80},          Scheme{"https", Protocol::http, true, 443},
};

void check_size(std::string_view text) {
    if (text.size() > limits::url_size) throw std::invalid_argument("the URL is too long");
}

// Its full spelling may be longer than what was typed, and is read again at each redirect.
Url within_limit(Url url) {
    check_size(url.text());
    return url;
}

// libcurl's URL parser.
class CurlUrl {
public:
    // A relative `text` is applied to what was set before.
    void set(const std::string& text) {
        check_size(text);
        if (text.contains('\0')) throw std::invalid_argument("the URL holds a zero byte");
        const CURLUcode code =
            curl_url_set(handle_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME);
        if (code != CURLUE_OK)
            throw std::invalid_argument(fmt::format("bad URL: {}", curl_url_strerror(code)));
    }

    // Empty if there is no such part.
    std::string get(CURLUPart part) const {
        char* text = nullptr;
        curl_url_get(handle_.get(), part, &text, 0);
        const std::unique_ptr<char, decltype(&curl_free)> owner{text, curl_free};
        return text != nullptr ? text : "";
    }

    std::string path_and_query() const {
        const std::string query = get(CURLUPART_QUERY);
        return get(CURLUPART_PATH) + (query.empty() ? "" : "?") + query;
    }

private:
    std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle_{curl_url(), curl_url_cleanup};
};

struct Pieces {
    std::string scheme = "http";
    std::optional<std::string> user;
    std::optional<std::string> password;
    std::string_view location;
};

// Pool passwords hold characters such as '/', '#' and '@' unescaped, so everything up to the last '@' counts
// as credentials.
Pieces split(std::string_view text) {
    Pieces pieces;
    text = trimmed(text);
    if (const std::size_t end = text.find("://"); end != std::string_view::npos && end == text.find(':')) {
        pieces.scheme = lower_case(text.substr(0, end));
        text.remove_prefix(end + 3);
    }
    if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
        const std::string_view credentials = text.substr(0, at);
        const std::size_t colon = credentials.find(':');
        pieces.user = credentials.substr(0, colon);
        if (colon != std::string_view::npos) pieces.password = credentials.substr(colon + 1);
        text.remove_prefix(at + 1);
    }
    if (text.empty() || text.front() == '/') throw std::invalid_argument("the URL names no host");
    pieces.location = text;
    return pieces;
}

Url locate(std::string_view location, unsigned default_port) {
    // libcurl would decode it here and again when it connects, and so dial another host than we checked.
    if (location.find('%') < location.find_first_of("/?#"))
        throw std::invalid_argument("the URL's host holds a '%'");
    CurlUrl parsed;
    parsed.set(fmt::format("http://{}", location));
    Url url;
    url.host = lower_case(parsed.get(CURLUPART_HOST));
    url.port = parse_number<unsigned>(parsed.get(CURLUPART_PORT)).value_or(default_port);
    if (url.port == 0) throw std::invalid_argument("the URL needs a port from 1 to 65535, as in host:3333");
    url.path = parsed.path_and_query();
    return url;
}

}  // namespace

std::string Url::host_and_port() const { return fmt::format("{}:{}", host, port); }

std::string Url::text() const {
    const auto* scheme = std::ranges::find_if(
        schemes, [&](const Scheme& known) { return known.protocol == protocol && known.tls == tls; });
    return fmt::format("{}://{}{}", scheme->name, host_and_port(), path == "/" ? "" : path);
}

std::string Url::shown() const {
    Url bare = *this;
    if (bare.path.size() > 1) bare.path = "/...";
    return bare.text();
}

ParsedUrl parse_url(std::string_view text) {
    Pieces pieces = split(text);
    const auto* scheme = std::ranges::find(schemes, pieces.scheme, &Scheme::name);
    if (scheme == schemes.end()) {
        throw std::invalid_argument(
            "the URL must start with stratum+tcp://, stratum+ssl://, http:// or https://");
    }
    Url url = locate(pieces.location, scheme->default_port);
    url.protocol = scheme->protocol;
    url.tls = scheme->tls;
    if (url.protocol == Protocol::stratum) url.path.clear();
    return {within_limit(std::move(url)), std::move(pieces.user), std::move(pieces.password)};
}

Proxy parse_proxy(std::string_view text) {
    constexpr std::array<std::string_view, 6> kinds{"http",    "https",  "socks4",
                                                    "socks4a", "socks5", "socks5h"};
    Pieces pieces = split(text);
    if (!std::ranges::contains(kinds, pieces.scheme)) {
        throw std::invalid_argument("a proxy's scheme is http, https, socks4, socks4a, socks5 or socks5h");
    }
    const Url url = locate(pieces.location, pieces.scheme == "https" ? 443 : 1080);
    return {pieces.scheme + "://" + url.host_and_port(), std::move(pieces.user), std::move(pieces.password)};
}

Url resolve(const Url& base, std::string_view reference) {
    CurlUrl joined;
    joined.set(base.text());
    joined.set(std::string{trimmed(reference)});
    // Servers send URLs that keep to the standard, in which an '@' may be part of the path.
    const std::string port = joined.get(CURLUPART_PORT);
    Url url = parse_url(fmt::format("{}://{}{}{}", joined.get(CURLUPART_SCHEME), joined.get(CURLUPART_HOST),
                                    port.empty() ? "" : ":", port))
                  .url;
    if (url.protocol == Protocol::http) url.path = joined.path_and_query();
    return within_limit(std::move(url));
}

bool is_safe_redirect(const Url& origin, const Url& target) {
    return target.host == origin.host && (target.tls || !origin.tls);
}

bool is_secret(std::string_view password) {
    // Only options that pools are known to read, because a real password may hold an '=' too.
    constexpr std::array<std::string_view, 8> options{"c", "d", "id", "m", "mc", "pl", "sd", "zap"};
    std::string list = lower_case(password);
    std::ranges::replace(list, ';', ',');
    return std::ranges::any_of(std::views::split(list, ','), [&](const auto& piece) {
        const std::string_view item = trimmed(std::string_view{piece});
        const bool is_option =
            item.contains('=') && std::ranges::contains(options, item.substr(0, item.find('=')));
        return !item.empty() && item != "x" && !is_option;
    });
}

bool may_share_password(std::string_view password, const Url& given_for, const Url& other) {
    if (!is_secret(password)) return true;
    if (given_for.protocol == Protocol::http) return is_safe_redirect(given_for, other);
    return other.tls || !given_for.tls;
}

}  // namespace lodeminer::pool
