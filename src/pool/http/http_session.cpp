#include "pool/http/http_session.hpp"

#include <utility>

namespace lodeminer::pool {

using namespace std::chrono_literals;

HttpSession::HttpSession(const SessionContext& context)
    : context_(context), mining_info_(context, {"getmininginfo"}, 30s) {}

void HttpSession::advance(Time now) {
    tend_long_poll(now);
    try {
        collect_fetches(now);
        const std::size_t wanted =
            now < paused_until_ ? 0 : std::min(fetches_wanted(now), limits::parallel_fetches);
        while (fetches_.size() < wanted) fetches_.emplace_back(context_, fetch_request(), now);
    } catch (const Timeout&) {
        throw;
    } catch (const ConnectionError& error) {
        if (!has_work_) throw;
        stumble(error.what(), now);
    } catch (const std::invalid_argument& error) {
        stumble(error.what(), now);
    }
    watch_network_rate(now);
}

void HttpSession::collect_fetches(Time now) {
    for (auto fetch = fetches_.begin(); fetch != fetches_.end();) {
        if (const std::optional<RpcReply> reply = fetch->poll(now)) {
            fetches_.erase(fetch);
            take(*reply, Source::fetch, now);
            stumbles_ = 0;
            // take() may have cancelled the others.
            fetch = fetches_.begin();
        } else {
            ++fetch;
        }
    }
}

void HttpSession::stumble(const char* cause, Time now) {
    if (!has_work_ || ++stumbles_ == 3) throw ConnectionError(cause);
    context_.log.warning("Fetching work failed: {}", cause);
    cancel_fetches();
    pause_fetches(now + 1s);
    refresh_at_once();
}

void HttpSession::refreshed(Time now, Duration lifetime) {
    has_work_ = true;
    const Duration usual = long_poll_ ? std::max(context_.pool.scan_time, 60s) : context_.pool.scan_time;
    // A fetch has the other half of the timeout, so a server that falls silent is noticed within it.
    refresh_at_ =
        now + std::max<Duration>(std::min({usual, lifetime, Duration{context_.settings.timeout} / 2}), 500ms);
}

void HttpSession::long_poll(const RpcReply& offer, const std::string& reference, RpcRequest request) {
    if (!context_.settings.long_polling || long_poll_refused_) return;
    try {
        if (!reference.empty()) request.url = context_.follow(offer.url, reference, Protocol::http);
    } catch (const std::invalid_argument& error) {
        context_.log.warning("Long polling refused: {}", error.what());
        long_poll_refused_ = true;
        return;
    }
    // A node keeps one of its few threads on a long poll even after we hang up, so we seldom do.
    request.timeout = 30min;
    if (long_poll_) {
        long_poll_->set_request(std::move(request));
    } else {
        context_.log.info("Long polling on {}", context_.quote(request.url.value_or(offer.url).shown()));
        long_poll_.emplace(context_, std::move(request), 250ms);
    }
}

void HttpSession::tend_long_poll(Time now) {
    if (!long_poll_) return;
    const u64 failures = long_poll_->failures();
    try {
        if (const std::optional<RpcReply> reply = long_poll_->poll(now)) take(*reply, Source::long_poll, now);
        if (long_poll_->failures() == failures) {
            // News that came while no long poll was waiting has to be asked for.
            if (long_poll_->in_flight() && std::exchange(long_poll_broke_, false)) refresh_at_once();
            return;
        }
    } catch (const std::invalid_argument& error) {
        context_.log.warning("Long poll answer refused: {}", error.what());
    }
    // The server may be gone, which a fetch will show.
    refresh_at_once();
    long_poll_broke_ = true;
    long_poll_->postpone(now + 5s);
}

void HttpSession::watch_network_rate(Time now) {
    if (!context_.pool.network_rate.max) return;
    const std::optional<RpcReply> reply = mining_info_.poll(now);
    const Json rate = reply ? reply->result.value_or(nullptr)["networkhashps"] : Json{};
    if (rate.is_number()) context_.listener.on_network_rate(rate.number());
}

}  // namespace lodeminer::pool
