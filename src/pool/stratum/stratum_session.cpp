#include "pool/stratum/stratum_session.hpp"

#include <utility>

#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

constexpr std::int64_t subscribe_id = 1;
constexpr std::int64_t authorize_id = 2;
constexpr std::int64_t extranonce_id = 3;

Json request(std::int64_t id, std::string_view method, const Json& params) {
    return Json::object({{"id", id}, {"method", method}, {"params", params}});
}

bool granted(const Json& reply) { return result_of(reply).value_or(false).is_true(); }

}  // namespace

StratumSession::StratumSession(const SessionContext& context, Url url, const std::string& subscription_id,
                               Time now)
    : context_(context),
      url_(std::move(url)),
      stream_(context.transport.connect(url_)),
      started_(now),
      last_heard_(now),
      jobs_(context) {
    terms_.target = target_for(terms_.difficulty);
    std::vector<Json> params{context_.settings.user_agent};
    if (!subscription_id.empty()) params.emplace_back(subscription_id);
    send(request(subscribe_id, "mining.subscribe", Json::array(params)));
}

void StratumSession::advance(Time now) {
    lines_.feed(receive());
    try {
        while (const auto line = lines_.next()) read_line(*line, now);
    } catch (const std::length_error& error) {
        throw ConnectionError(error.what());
    }
    check_deadlines(now);
}

std::string StratumSession::receive() {
    try {
        return stream_->receive();
    } catch (const ConnectionError&) {
        if (phase_ != Phase::authorizing) throw;
        // This is how yiimp says that it does not like the address.
        throw ConnectionError("closed during login; check the user name or wallet address");
    }
}

void StratumSession::read_line(std::string_view line, Time now) {
    context_.dump('<', line);
    std::string subject = "message";
    try {
        const Json message = parse_message(line, limits::line_values);
        // Both sides number their requests, so the id cannot tell a call from a reply.
        if (message["method"].is_null()) {
            on_reply(message);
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
        throw ConnectionError(fmt::format("timed out: no login within {} seconds", login_time.count()));
    }
    if (now - (has_job_ ? last_heard_ : started_) >= timeout) {
        throw ConnectionError(
            fmt::format("timed out: no {} for {} seconds", has_job_ ? "message" : "job", timeout.count()));
    }
    while (!claims_.empty() && now - claims_.begin()->second.sent >= limits::share_answer) {
        claims_.erase(claims_.begin());
        context_.listener.on_unanswered();
    }
}

bool StratumSession::submit(const Share& share, Time now) {
    send(request(next_share_id_, "mining.submit", submit_params(context_.pool.user, share)));
    claims_.emplace(next_share_id_++, Claim{share, now});
    return true;
}

void StratumSession::on_reply(const Json& reply) {
    if (reply["id"].is_null() && !reply["error"].is_null()) {
        context_.log.warning("Stratum error: {}", context_.quote(error_text(reply["error"])));
        return;
    }
    const std::int64_t id = field("id", reply["id"], std::mem_fn(&Json::integer));
    if (id == subscribe_id && phase_ < Phase::authorizing) {
        on_subscribed(reply);
    } else if (id == authorize_id && phase_ == Phase::authorizing) {
        on_authorized(reply);
    } else if (const auto claim = claims_.extract(id)) {
        on_verdict(claim.mapped(), reply);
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

    phase_ = Phase::authorizing;
    const auto login = [&](std::string_view password) {
        return request(authorize_id, "mining.authorize", Json::array({context_.pool.user, password})).dump();
    };
    context_.dump('>', login("***"));
    stream_->send(login(context_.pool.password) + '\n');
}

void StratumSession::on_authorized(const Json& reply) {
    if (!granted(reply)) {
        context_.log.error("Stratum authentication failed");
        throw ConnectionError("login refused: " + context_.quote(error_text(reply["error"])));
    }
    phase_ = Phase::authorized;
    if (context_.settings.extranonce_subscribe) {
        send(request(extranonce_id, "mining.extranonce.subscribe", Json::array({})));
    }
    publish_offer();
}

void StratumSession::on_verdict(const Claim& claim, const Json& reply) {
    if (granted(reply)) {
        context_.listener.on_accepted(claim);
    } else {
        const Json reason = reply["error"].is_null() ? reply["reject-reason"] : reply["error"];
        context_.listener.on_rejected(claim, context_.quote(error_text(reason)));
    }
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
        set_difficulty(params[0].number());
    } else if (method == "mining.set_target") {
        terms_.target = reachable(Target{read_display_digest(params[0])});
        terms_.difficulty = terms_.target.difficulty();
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

Target StratumSession::target_for(double difficulty) const {
    return Target::from_difficulty(difficulty * context_.settings.difficulty_multiplier /
                                   context_.pool.conventions.difficulty_factor);
}

void StratumSession::set_difficulty(double difficulty) {
    terms_.target = reachable(target_for(difficulty));
    terms_.difficulty = difficulty;
    if (std::exchange(logged_difficulty_, difficulty) == difficulty) return;
    const bool scaled =
        context_.settings.difficulty_multiplier != context_.pool.conventions.difficulty_factor;
    context_.log.info("Stratum difficulty set to {:g}{}", difficulty,
                      scaled ? fmt::format(" ({:.5f})", terms_.target.difficulty()) : "");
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
