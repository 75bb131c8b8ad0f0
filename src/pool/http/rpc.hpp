#pragma once

#include <expected>

#include "pool/limits.hpp"
#include "pool/session.hpp"
#include "support/json.hpp"

// JSON-RPC over HTTP, as getwork pools and nodes speak it.
namespace lodeminer::pool {

class Timeout : public NoValidAnswer {
public:
    using NoValidAnswer::NoValidAnswer;
};

struct RpcRequest {
    std::string method;
    Json params = Json::array({});
    std::size_t max_reply_size = limits::small_reply_size;
    std::optional<Url> url = std::nullopt;                       // the pool's, if not given
    std::optional<std::chrono::seconds> timeout = std::nullopt;  // half the user's, if not given
};

struct RpcError {
    static constexpr std::int64_t wrong_usage = -1;
    static constexpr std::int64_t bad_argument = -8;
    static constexpr std::int64_t undecodable = -22;
    static constexpr std::int64_t no_such_method = -32601;

    std::int64_t code = 0;
    std::string text;  // safe to show

    // No peers, still syncing, starting up, or an internal error.
    bool is_temporary() const { return code == -9 || code == -10 || code == -28 || code == -32603; }
};

struct RpcReply {
    Url url;  // after any redirects
    decltype(HttpReply::headers) headers;
    std::expected<Json, RpcError> result;

    // Empty if there is none. `name` is in lower case.
    std::string header(std::string_view name) const;
};

// One attempt at a request.
class RpcCall {
public:
    RpcCall(const SessionContext& context, RpcRequest request, Time now);

    // Gives the reply once it is there. Throws ConnectionError if there will be none that makes sense.
    std::optional<RpcReply> poll(Time now);

private:
    void post();
    void follow(const std::string& location);
    RpcReply read(HttpReply reply) const;

    const SessionContext& context_;
    RpcRequest request_;
    Url url_;
    Time deadline_;
    unsigned redirects_ = 0;
    std::string password_;  // as last sent: it may be a cookie's
    std::unique_ptr<HttpExchange> exchange_;
};

// A request that is made again whenever an attempt has ended, though no two attempts begin within `pause`.
class RepeatedCall {
public:
    RepeatedCall(const SessionContext& context, RpcRequest request, Duration pause)
        : context_(context), request_(std::move(request)), pause_(pause) {}

    // Begins an attempt if one is due, and gives its reply once it is there. Failures are only counted.
    std::optional<RpcReply> poll(Time now);

    // For the attempts still to begin.
    void set_request(RpcRequest request) { request_ = std::move(request); }
    void postpone(Time not_before) { not_before_ = not_before; }

    bool in_flight() const { return call_.has_value(); }
    u64 failures() const { return failures_; }

private:
    const SessionContext& context_;
    RpcRequest request_;
    Duration pause_;
    Time not_before_;
    std::optional<RpcCall> call_;
    u64 failures_ = 0;
};

}  // namespace lodeminer::pool
