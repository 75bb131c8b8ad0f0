#include <fmt/format.h>

#include "app/options/config_file.hpp"
#include "app/options/text.hpp"
#include "pool/curl/curl_transport.hpp"

namespace lodeminer::app {
namespace {

constexpr std::size_t max_megabytes = 1;
constexpr std::chrono::seconds download_timeout{30};

// The file says where the coins go, so a redirect is not followed.
std::string download(const pool::ParsedUrl& source, const pool::TransportSettings& settings) {
    if (source.url.protocol != pool::Protocol::http) throw pool::ConnectionError("it is not an HTTP address");
    pool::CurlTransport transport{settings};
    const std::unique_ptr<pool::HttpExchange> exchange =
        transport.post({.url = source.url,
                        .user = source.user.value_or(""),
                        .password = source.password.value_or(""),
                        .max_reply_size = max_megabytes << 20});
    const auto deadline = std::chrono::steady_clock::now() + download_timeout;
    while (std::chrono::steady_clock::now() < deadline) {
        transport.wait(std::chrono::seconds{1});
        const std::optional<pool::HttpReply> reply = exchange->take_reply();
        if (reply && reply->status == 200) return reply->body;
        if (reply) throw pool::ConnectionError(fmt::format("HTTP status {}", reply->status));
    }
    throw pool::ConnectionError(fmt::format("no answer in {} seconds", download_timeout.count()));
}

}  // namespace

ConfigFile read_config(const std::string& location, const pool::TransportSettings& transport) {
    if (!location.contains("://")) return {location, read_text_file(location, max_megabytes)};
    const pool::ParsedUrl source = pool::parse_url(location);
    const std::string name = source.url.shown();
    try {
        return {name, plain_text(download(source, transport), name)};
    } catch (const pool::ConnectionError& error) {
        throw std::invalid_argument(fmt::format("cannot fetch {}: {}", name, error.what()));
    }
}

}  // namespace lodeminer::app
