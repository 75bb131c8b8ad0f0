#include "monitor/network.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <stdexcept>

#include "support/text.hpp"

namespace lodeminer::monitor {
namespace {

// In host order. An IPv4 client of an IPv6 socket is spelled ::ffff:ADDRESS.
std::optional<std::uint32_t> parse_ipv4(std::string_view text) {
    constexpr std::string_view mapped = "::ffff:";
    if (text.starts_with(mapped)) text.remove_prefix(mapped.size());
    in_addr address{};
    if (inet_pton(AF_INET, std::string{text}.c_str(), &address) != 1) return std::nullopt;
    return ntohl(address.s_addr);
}

std::optional<in6_addr> parse_ipv6(std::string_view text) {
    in6_addr address{};
    if (inet_pton(AF_INET6, std::string{text}.c_str(), &address) != 1) return std::nullopt;
    return address;
}

struct HostAndPort {
    std::string host;  // without brackets, and an address in place of localhost
    std::optional<std::string_view> port;
};

HostAndPort split_port(std::string_view text) {
    HostAndPort parts;
    if (const auto colon = text.rfind(':'); colon != text.npos && !text.ends_with(']') && !parse_ipv6(text)) {
        parts.port = text.substr(colon + 1);
        text = text.substr(0, colon);
    }
    parts.host = text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
    if (strcasecmp(parts.host.c_str(), "localhost") == 0) parts.host = Endpoint{}.address;
    return parts;
}

Endpoint parse_endpoint(std::string_view text, std::uint16_t default_port) {
    text = trimmed(text);
    if (text.empty()) throw std::invalid_argument("expected ADDRESS:PORT, an address or a port");
    const bool only_port = text.find_first_not_of("0123456789") == text.npos;
    const auto [host, port] = only_port ? HostAndPort{"", text} : split_port(text);

    Endpoint endpoint{.port = default_port, .port_named = port.has_value()};
    if (!host.empty()) {
        if (!parse_ipv4(host) && !parse_ipv6(host)) {
            throw std::invalid_argument(
                fmt::format("'{}' is not an IP address, such as 127.0.0.1 or 0.0.0.0", host));
        }
        endpoint.address = host;
    }
    if (port) {
        const auto number = parse_number<std::uint16_t>(*port);
        if (!number) throw std::invalid_argument(fmt::format("'{}' is not a port from 0 to 65535", *port));
        endpoint.port = *number;
    }
    return endpoint;
}

AccessRule parse_rule(const std::string_view entry) {
    AccessRule rule;
    std::string_view rest = entry;
    if (rest.starts_with("W:") || rest.starts_with("w:")) rule.access = Access::control;
    if (rest.starts_with("R:") || rest.starts_with("r:")) rule.access = Access::read;
    if (rule.access) rest.remove_prefix(2);

    const std::size_t slash = rest.find('/');
    const auto bits = slash == rest.npos ? 32U : parse_number<unsigned>(rest.substr(slash + 1));
    std::string address{rest.substr(0, slash)};
    // A network may leave out its trailing zeros, as in 192.168.1/24.
    while (slash != rest.npos && std::ranges::count(address, '.') < 3) address += ".0";
    const auto network = parse_ipv4(address);
    if (!network || !bits || *bits > 32) {
        throw std::invalid_argument(
            fmt::format("'{}' is not [W:|R:]ADDRESS[/BITS], such as W:127.0.0.1 or 192.168.1.0/24", entry));
    }
    rule.mask = static_cast<std::uint32_t>(~std::uint64_t{0} << (32 - *bits));
    rule.network = *network & rule.mask;
    return rule;
}

}  // namespace

std::optional<Endpoint> parse_api_bind(std::string_view text) {
    const Endpoint endpoint = parse_endpoint(text, default_api_port);
    return endpoint.port != 0 ? std::optional{endpoint} : std::nullopt;
}

Endpoint parse_http_bind(std::string_view text) { return parse_endpoint(text, default_http_port); }

bool is_loopback(const std::string& address) {
    if (const auto ipv4 = parse_ipv4(address)) return *ipv4 >> 24 == IN_LOOPBACKNET;
    const auto ipv6 = parse_ipv6(address);
    return ipv6 && IN6_IS_ADDR_LOOPBACK(&*ipv6);
}

bool names_loopback(std::string_view host) {
    const HostAndPort parts = split_port(trimmed(host));
    return is_loopback(parts.host) && (!parts.port || parse_number<std::uint16_t>(*parts.port));
}

bool is_public_name(std::string_view host) {
    const std::string name = lower_case(split_port(host).host);
    const bool is_address = name.contains(':') || name.find_first_not_of("0123456789.") == std::string::npos;
    return !is_address && name.contains('.') && !name.ends_with(".local");
}

std::vector<AccessRule> parse_api_allow(std::string_view text) {
    std::vector<AccessRule> rules;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(','), text.size());
        const std::string_view entry = trimmed(text.substr(0, length));
        if (!entry.empty()) rules.push_back(parse_rule(entry));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    if (rules.empty()) throw std::invalid_argument("expected at least one address");
    return rules;
}

Access AccessPolicy::access_of(const std::string& client_address) const {
    const Access usual = remote ? Access::control : Access::read;
    const auto client = parse_ipv4(client_address);
    for (const AccessRule& rule : rules) {
        if (rule.mask == 0 || (client && (*client & rule.mask) == rule.network)) {
            return rule.access.value_or(usual);
        }
    }
    return rules.empty() ? usual : Access::none;
}

}  // namespace lodeminer::monitor
