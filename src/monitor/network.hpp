#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/tcp_server.hpp"

// Where the servers listen and whom they serve. Each parser throws std::invalid_argument with a cause that
// reads well after the option's name.
namespace lodeminer::monitor {

constexpr std::uint16_t default_api_port = 4068;
constexpr std::uint16_t default_http_port = 4080;

// The value of -b: ADDRESS:PORT, ADDRESS or PORT. Port 0 turns the API off, and gives no endpoint.
std::optional<Endpoint> parse_api_bind(std::string_view text);

// The value of --http: ADDRESS:PORT, ADDRESS, :PORT or PORT.
Endpoint parse_http_bind(std::string_view text);

bool is_loopback(const std::string& address);

// Whether an HTTP Host header, with or without a port, is localhost or a loopback address.
bool names_loopback(std::string_view host);

// Whether an HTTP Host header names a domain that anyone could have registered, and so not an address or a
// machine of the local network.
bool is_public_name(std::string_view host);

enum class Access { none, read, control };

// The IPv4 clients whose address, in host order, equals `network` under `mask`.
struct AccessRule {
    std::uint32_t network = 0;
    std::uint32_t mask = 0;
    std::optional<Access> access;  // as its prefix says, if it has one
};

// The value of --api-allow: a comma list of [W:|R:]ADDRESS[/BITS], where 0/0 is everyone.
std::vector<AccessRule> parse_api_allow(std::string_view text);

struct AccessPolicy {
    std::vector<AccessRule> rules;  // --api-allow
    bool remote = false;            // --api-remote

    // The first rule that matches decides, and without rules everyone who can connect is served. Where no
    // prefix says otherwise a client may read, and with `remote` may also control.
    Access access_of(const std::string& client_address) const;
};

}  // namespace lodeminer::monitor
