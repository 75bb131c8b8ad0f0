#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lodeminer::pool {

enum class Protocol { stratum, http };

// Where a server is, without credentials.
struct Url {
    Protocol protocol = Protocol::stratum;
    bool tls = false;
    std::string host;  // in lower case; an IPv6 address keeps its brackets
    unsigned port = 0;
    std::string path;  // HTTP only: from the slash on, with any query

    std::string host_and_port() const;
    std::string text() const;
    // For logs and APIs: "/..." stands for a path, which may hold a token.
    std::string shown() const;

    bool operator==(const Url&) const = default;
};

struct ParsedUrl {
    Url url;
    // From `user:password@`, exactly as typed.
    std::optional<std::string> user;
    std::optional<std::string> password;
};

// Takes stratum+tcp, stratum+ssl, stratum+tls, stratum+tcps, http and https; no scheme means http. Throws
// std::invalid_argument with a message that names the fault and never quotes the text, which may hold a
// password.
ParsedUrl parse_url(std::string_view text);

struct Proxy {
    std::string address;  // scheme://host:port
    std::optional<std::string> user;
    std::optional<std::string> password;
};

// Takes `[scheme://][user:password@]host[:port]`, the scheme being http, https, socks4, socks4a, socks5 or
// socks5h. Throws as parse_url does.
Proxy parse_proxy(std::string_view text);

// The proxy without its credentials. Throws as parse_url does.
inline std::string describe_proxy(std::string_view text) { return parse_proxy(text).address; }

// What a server means by `reference`, a whole URL or a path, in its reply from `base`. Throws as parse_url
// does.
Url resolve(const Url& base, std::string_view reference);

// Whether the server at `origin` may send us, and so our credentials, to `target` without the user's leave:
// only on the same host, and never from TLS to plain text.
bool is_safe_redirect(const Url& origin, const Url& target);

// False for a placeholder such as "x", and for a pool's options such as "c=BTC,d=0.1".
bool is_secret(std::string_view password);

// Whether a password that the user gave for one server may be tried on another. A secret never goes from TLS
// to plain text, and that of an HTTP server stays with its host: it may be a node's, which opens its wallet
// too.
bool may_share_password(std::string_view password, const Url& given_for, const Url& other);

}  // namespace lodeminer::pool
