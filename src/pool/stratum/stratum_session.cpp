#include "pool/stratum/stratum_session.hpp"

#include <limits>
#include <utility>

#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

constexpr u64 subscribe_id = 1;
constexpr u64 authorize_id = 2;
constexpr u64 extranonce_id = 3;
constexpr u64 suggestion_id = 4;

Json request(u64 id, std::string_view method, const Json& params) {
    return Json::object({{"id", id}, {"method", method}, {"params", params}});
}

// A pool that closes the connection this soon after a request has probably done so because of it.
constexpr std::chrono::seconds time_to_take_offence{5};

// Nothing if the result says neither yes nor no.
std::optional<bool> read_consent(const Json& result) {
    return read_flag(result.is_object() ? result["status"] : result);
}

u64 read_request_id(const Json& id) { return read_integer(id, 0, std::numeric_limits<u64>::max()); }

}  // namespace

StratumSession::StratumSession(const SessionContext& context, Url url, const std::string& subscription_id,
                               bool& takes_extranonce_subscribe, Time now)
    : context_(context),
      url_(std::move(url)),
      takes_extranonce_subscribe_(takes_extranonce_subscribe),
      stream_(context.transport.connect(url_)),
      started_(now),
      last_heard_(now),
      jobs_(context) {
    terms_.asked = derived_from(1);
    std::vector<Json> params{context_.settings.user_agent};
    if (!subscription_id.empty()) params.emplace_back(subscription_id);
    send(request(subscribe_id, "mining.subscribe", Json::array(params)));
}

void StratumSession::advance(Time now) {
    lines_.feed(receive(now));
    try {
        while (const auto line = lines_.next()) read_line(*line, now);
    } catch (const std::length_error& error) {
        throw ConnectionError(error.what());
    }
    check_deadlines(now);
}

std::string StratumSession::receive(Time now) {
    try {
        return stream_->receive();
    } catch (const ConnectionError& error) {
        if (!has_heard_) throw;
        // This is how yiimp says that it does not like the address.
        if (phase_ == Phase::authorizing)
            throw ConnectionError(
                fmt::format("closed during login; check the user name or wallet address{}",
                            context_.pool.suggested_difficulty ? ", or leave out --suggest-diff" : ""));
        if (asked_for_extranonces_ && now - *asked_for_extranonces_ < time_to_take_offence) {
            takes_extranonce_subscribe_ = false;
            throw ConnectionError("closed after mining.extranonce.subscribe, which will not be sent again");
        }
        throw ConnectionError(error.what());
    }
}

void StratumSession::read_line(std::string_view line, Time now) {
    context_.dump('<', line);
    std::string subject = "message";
    try {
        const Json message = parse_message(line, limits::line_values);
        has_heard_ = true;
        // Both sides number their requests, so the id cannot tell a call from a reply.
        if (message["method"].is_null()) {
            on_reply(message, now);
        } else {
            subject = field("method", message["method"], read_id);
            on_call(subject, message["params"], message["id"]);
        }
        last_heard_ = now;
    } catch (const std::invalid_argument& error) {
        context_.log.warning("Stratum {} refused: {}", subject, error.what());
    }
}

void StratumSession::check_deadlines(Time now) {
    const std::chrono::seconds timeout = context_.settings.timeout;
    const std::chrono::seconds login_time = std::min(timeout, limits::login);
    if (phase_ != Phase::authorized && now - started_ >= login_time) {
        const std::string cause = fmt::format("timed out: no login within {} seconds", login_time.count());
        if (!has_heard_) throw NoValidAnswer(cause);
        throw ConnectionError(cause);
    }
    if (now - (has_job_ ? last_heard_ : started_) >= timeout) {
        throw ConnectionError(
            fmt::format("timed out: no {} for {} seconds", has_job_ ? "message" : "job", timeout.count()));
    }
    while (!claims_.empty() && claims_.begin()->second.expires(now)) {
        overdue_claims_.insert(claims_.extract(claims_.begin()));
        context_.listener.on_unanswered();
    }
    while (!overdue_claims_.empty() &&
           now - overdue_claims_.begin()->second.sent >= limits::late_share_answer) {
        overdue_claims_.erase(overdue_claims_.begin());
    }
}

bool StratumSession::submit(const Claim& claim, Time /*now*/) {
    send(request(next_share_id_, "mining.submit", submit_params(context_.pool.user, claim)));
    claims_.emplace(next_share_id_++, claim);
    return true;
}

void StratumSession::on_reply(const Json& reply, Time now) {
    if (reply["id"].is_null() && !result_of(reply)) {
        context_.log.warning("Stratum error: {}", context_.quote(error_text(reply["error"])));
        return;
    }
    const u64 id = field("id", reply["id"], read_request_id);
    if (id == subscribe_id && phase_ < Phase::authorizing) {
        on_subscribed(reply);
    } else if (id == authorize_id && phase_ == Phase::authorizing) {
        on_authorized(reply, now);
    } else if (id == extranonce_id) {
        if (verdict_in(reply)) asked_for_extranonces_.reset();
    } else if (const auto claim = (claims_.contains(id) ? claims_ : overdue_claims_).extract(id)) {
        // Shares were sent after that request, so the pool has read past it.
        asked_for_extranonces_.reset();
        context_.listener.on_verdict(claim.mapped(), verdict_in(reply));
    }
}

void StratumSession::on_subscribed(const Json& reply) {
    if (result_of(reply).value_or(nullptr).is_null()) {
        if (std::exchange(phase_, Phase::subscribing_plainly) == Phase::subscribing) {
            send(request(subscribe_id, "mining.subscribe", Json::array({})));
            return;
        }
        throw ConnectionError("subscription refused: " + context_.quote(error_text(reply["error"])));
    }
    try {
        Subscription subscription = parse_subscription(reply["result"]);
        subscription_id_ = std::move(subscription.id);
        terms_.extranonce = std::move(subscription.extranonce);
    } catch (const std::invalid_argument& error) {
        throw ConnectionError(fmt::format("unusable subscription: {}", error.what()));
    }
    if (offer_) offer_->terms.extranonce = terms_.extranonce;

    // Before the login, and as a JSON real, or yiimp would ignore it or change the difficulty without saying
    // so.
    if (const std::optional<double> difficulty = context_.pool.suggested_difficulty)
        send(request(suggestion_id, "mining.suggest_difficulty", Json::array({*difficulty})));

    phase_ = Phase::authorizing;
    const auto login = [&](std::string_view password) {
        return request(authorize_id, "mining.authorize", Json::array({context_.pool.user, password})).dump();
    };
    context_.dump('>', login("***"));
    stream_->send(login(context_.pool.password) + '\n');
}

void StratumSession::on_authorized(const Json& reply, Time now) {
    // P2Pool grants a login with a result of null.
    if (const auto result = result_of(reply); !result || read_consent(*result) == false) {
        context_.log.error("Stratum authentication failed");
        throw ConnectionError("login refused: " + verdict_in(reply).error());
    }
    phase_ = Phase::authorized;
    if (context_.settings.extranonce_subscribe && takes_extranonce_subscribe_) {
        send(request(extranonce_id, "mining.extranonce.subscribe", Json::array({})));
        asked_for_extranonces_ = now;
    }
    publish_offer();
}

Verdict StratumSession::verdict_in(const Json& reply) const {
    const std::expected<Json, Json> result = result_of(reply);
    if (result && read_consent(*result) == true) return {};
    return std::unexpected{context_.quote(error_text(result ? reply["reject-reason"] : result.error()))};
}

void StratumSession::on_call(const std::string& method, const Json& params, const Json& id) {
    const bool obeyed = obey(method, params);
    // yiimp hangs up on a reply that it did not ask for, so what is a notification by nature gets none, even
    // if it has an id.
    if (id.is_null() || (obeyed && method != "client.show_message")) return;

    Json result = obeyed;
    if (method == "mining.ping") result = "pong";
    if (method == "client.get_version") result = context_.settings.user_agent;
    if (method == "client.get_algo") result = context_.pool.algorithm;
    const Json error =
        result == false ? Json::object({{"code", 38}, {"message", "unsupported method"}}) : Json{};
    send(Json::object({{"id", id}, {"result", result}, {"error", error}}));
}

// False if the method is not a command that we know.
bool StratumSession::obey(const std::string& method, const Json& params) {
    if (method == "mining.notify") {
        Notify notify = parse_notify(params, context_.pool.conventions);
        offer_ = Offer{std::move(notify), terms_};
        publish_offer();
    } else if (method == "mining.set_difficulty") {
        set_difficulty(read_number(params.is_array() ? params[0] : params));
    } else if (method == "mining.set_target") {
        const Target target = reachable(Target{read_display_digest(params[0])});
        ask({.difficulty = target.difficulty(), .target = target, .target_is_derived = false});
    } else if (method == "mining.set_extranonce") {
        terms_.extranonce = parse_extranonce(params[0], params[1]);
    } else if (method == "client.reconnect") {
        reconnect(params);
    } else if (method == "client.show_message") {
        context_.log.notice("Message from the pool: {}", context_.quote(params[0].string()));
    } else {
        return false;
    }
    return true;
}

ShareDifficulty StratumSession::derived_from(double difficulty) const {
    return {difficulty,
            reachable(Target::from_difficulty(difficulty / context_.listener.difficulty_factor()))};
}

void StratumSession::set_difficulty(double difficulty) {
    ask(derived_from(difficulty));
    if (std::exchange(logged_difficulty_, difficulty) == difficulty) return;
    const double factor = context_.listener.difficulty_factor();
    context_.log.info("Stratum difficulty set to {:g}{}", difficulty,
                      factor != 1 ? fmt::format(" ({:.5g})", difficulty / factor) : "");
}

void StratumSession::ask(const ShareDifficulty& asked) {
    terms_.asked = asked;
    context_.listener.on_difficulty(asked);
}

void StratumSession::reconnect(const Json& params) {
    Redirect redirect = parse_reconnect(params, url_);
    redirect.url = context_.follow(url_, redirect.url.text(), Protocol::stratum);
    redirect.subscription_id = subscription_id_;
    context_.listener.on_redirect(std::move(redirect));
}

void StratumSession::publish_offer() {
    if (!offer_ || phase_ != Phase::authorized) return;
    has_job_ = true;
    context_.listener.on_job(jobs_.issue(std::move(offer_->notify), offer_->terms), Handover::replace);
    offer_.reset();
}

void StratumSession::send(const Json& message) {
    const std::string line = message.dump() + '\n';
    context_.dump('>', line);
    stream_->send(line);
}

}  // namespace lodeminer::pool
