#include "pool/http/rpc.hpp"

#include <array>
#include <fstream>

#include "pool/message.hpp"
#include "pool/text.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

// A node writes a new cookie at every start, so it is read afresh for every request.
void read_cookie(const std::filesystem::path& path, HttpRequest& request) {
    std::array<char, 1024> buffer{};
    std::ifstream file{path, std::ios::binary};
    if (!file)
        throw ConnectionError(fmt::format("cannot read the cookie {}; is the node running?", path.string()));
    file.read(buffer.data(), buffer.size());
    const std::string_view cookie = trimmed({buffer.data(), static_cast<std::size_t>(file.gcount())});
    const std::size_t colon = cookie.find(':');
    if (colon == std::string_view::npos) {
        throw ConnectionError(fmt::format("the cookie {} is not of the form user:password", path.string()));
    }
    request.user = cookie.substr(0, colon);
    request.password = cookie.substr(colon + 1);
}

}  // namespace

std::string RpcReply::header(std::string_view name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
}

RpcCall::RpcCall(const SessionContext& context, RpcRequest request, Time now)
    : context_(context),
      request_(std::move(request)),
      url_(request_.url.value_or(context.pool.url)),
      deadline_(now +
                (request_.timeout ? Duration{*request_.timeout} : Duration{context.settings.timeout} / 2)) {
    post();
}

void RpcCall::post() {
    HttpRequest request{url_, context_.pool.user, context_.pool.password};
    if (!context_.pool.cookie_file.empty()) read_cookie(context_.pool.cookie_file, request);
    password_ = request.password;
    request.headers = {"Content-Type: application/json", "User-Agent: " + context_.settings.user_agent,
                       "X-Mining-Extensions: longpoll reject-reason rollntime"};
    request.body = Json::object({{"method", request_.method}, {"params", request_.params}, {"id", 0}}).dump();
    request.max_reply_size = request_.max_reply_size;
    context_.dump('>', request.body);
    exchange_ = context_.transport.post(std::move(request));
}

std::optional<RpcReply> RpcCall::poll(Time now) {
    std::optional<HttpReply> reply = exchange_->take_reply();
    if (!reply) {
        if (now >= deadline_) throw Timeout(fmt::format("timed out: no answer to {}", request_.method));
        return std::nullopt;
    }
    if (reply->status / 100 == 3 && reply->headers.contains("location")) {
        follow(reply->headers["location"]);
        return std::nullopt;
    }
    return read(std::move(*reply));
}

void RpcCall::follow(const std::string& location) {
    if (++redirects_ > limits::http_redirects) throw ConnectionError("too many redirects");
    try {
        url_ = context_.follow(url_, location, Protocol::http);
    } catch (const std::invalid_argument& error) {
        throw ConnectionError(fmt::format("redirect refused: {}", error.what()));
    }
    post();
}

// Nodes send their errors with status 404 or 500, so the body counts whatever the status.
RpcReply RpcCall::read(HttpReply reply) const {
    if (context_.settings.protocol_dump) context_.dump('<', conceal(reply.body, password_));
    if (reply.status == 401 || reply.status == 403) {
        throw ConnectionError(fmt::format("authentication failed (HTTP status {})", reply.status));
    }
    try {
        const Json message = parse_message(reply.body, limits::reply_values);
        auto result = result_of(message).transform_error([&](const Json& error) {
            return RpcError{error["code"].is_integer() ? error["code"].integer() : 0,
                            context_.quote(conceal(error_text(error), password_))};
        });
        if (result && (reply.status != 200 || !message.has("result"))) {
            throw std::invalid_argument("neither a result nor an error");
        }
        return {url_, std::move(reply.headers), std::move(result)};
    } catch (const std::invalid_argument& error) {
        const std::string cause = fmt::format("unusable answer to {} (HTTP status {}): {}", request_.method,
                                              reply.status, error.what());
        // This is how a web server answers plain text on its port for TLS.
        if (reply.status == 400) throw NoValidAnswer(cause);
        throw ConnectionError(cause);
    }
}

std::optional<RpcReply> RepeatedCall::poll(Time now) {
    try {
        if (!call_) {
            if (now < not_before_) return std::nullopt;
            not_before_ = now + pause_;
            call_.emplace(context_, request_, now);
        }
        std::optional<RpcReply> reply = call_->poll(now);
        if (reply) call_.reset();
        return reply;
    } catch (const ConnectionError& error) {
        context_.log.debug("{} failed: {}", request_.method, error.what());
        call_.reset();
        ++failures_;
        return std::nullopt;
    }
}

}  // namespace lodeminer::pool
