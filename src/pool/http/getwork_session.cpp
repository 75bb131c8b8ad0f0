#include "pool/http/getwork_session.hpp"

#include <utility>

#include "pool/http/submission.hpp"
#include "pool/message.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t remembered_headers = 1024;
constexpr u64 submission_attempts = 3;

// For how many seconds X-Roll-NTime lets the time be raised and the work be used. None if it does not.
std::optional<std::chrono::seconds> roll_allowance(const RpcReply& reply, std::chrono::seconds scan_time) {
    constexpr std::string_view expire = "expire=";
    const std::string value = lower_case(reply.header("x-roll-ntime"));
    if (value.empty() || value == "n") return std::nullopt;
    const std::chrono::seconds allowance =
        value.starts_with(expire) ? 1s * parse_number<unsigned>(value.substr(expire.size())).value_or(0)
                                  : scan_time;
    if (allowance == 0s) return std::nullopt;
    return std::min(allowance, 1s * limits::time_roll);
}

}  // namespace

void GetworkSession::advance(Time now) {
    submissions_.remove_if([&](Submission& submission) { return settle(submission, now); });
    HttpSession::advance(now);
}

RpcRequest GetworkSession::fetch_request() const {
    return {"getwork", Json::array({}), limits::getwork_size};
}

std::size_t GetworkSession::fetches_wanted(Time now) const {
    const u64 puzzles = std::max<u64>(context().listener.puzzles_wanted(), refresh_due(now) ? 1 : 0);
    return (puzzles + puzzles_per_fetch_ - 1) / puzzles_per_fetch_;
}

void GetworkSession::take(const RpcReply& reply, Source source, Time now) {
    if (switch_to_stratum(reply)) return;
    if (!reply.result && reply.result.error().code == RpcError::no_such_method && source == Source::fetch) {
        throw Refusal("it has no getwork; to mine solo with getblocktemplate, give --coinbase-addr");
    }
    if (!reply.result) throw std::invalid_argument("getwork: " + reply.result.error().text);
    const Json& result = *reply.result;
    Getwork work = parse_getwork(result, context().pool.conventions);
    if (const std::string path = reply.header("x-long-polling"); !path.empty()) {
        long_poll(reply, path, fetch_request());
    }

    const auto allowance = roll_allowance(reply, context().pool.scan_time);
    const bool refreshes = refresh_due(now);
    if (refreshes) refreshed(now, allowance ? Duration{*allowance} * 3 / 4 : Duration::max());
    const std::optional<UsedTimes> times = claim_times(work, allowance.value_or(0s).count());
    if (!times) {
        // The server has nothing new, and asking again at once would not change that.
        pause_fetches(now + 250ms);
        return;
    }

    const Digest parent = previous_block(work.header);
    const bool new_block = std::exchange(previous_block_, parent) != parent;
    const bool announced = source == Source::long_poll;
    const bool keeps_old = read_flag(result["submitold"]) == true || context().settings.submit_stale;
    if (new_block || (announced && !keeps_old)) lease_ = new_lease();
    if (new_block || announced) cancel_fetches();

    puzzles_per_fetch_ = times->end - times->first;
    work.header = work.header.with_time(static_cast<u32>(times->first));
    context().listener.on_job(
        std::make_shared<GetworkJob>(context().origin(lease_), std::move(work), puzzles_per_fetch_),
        new_block || announced || refreshes ? Handover::replace : Handover::enqueue);
}

bool GetworkSession::switch_to_stratum(const RpcReply& reply) {
    const std::string address = reply.header("x-stratum");
    if (address.empty() || !std::exchange(follow_x_stratum_, false)) return false;
    try {
        context().listener.on_redirect({context().follow(reply.url, address, Protocol::stratum)});
        return true;
    } catch (const std::invalid_argument& error) {
        context().log.warning("X-Stratum refused: {}", error.what());
        return false;
    }
}

std::optional<GetworkSession::UsedTimes> GetworkSession::claim_times(const Getwork& work, u64 roll) {
    const u64 end = std::min(work.header.time() + roll + 1, u64{1} << 32);
    UsedTimes times{work.header.with_time(0), work.header.time(), end, work.target};
    // A server may send a header again with a later time, at which we may have rolled it already.
    const auto earlier = std::ranges::find(used_, times.timeless, &UsedTimes::timeless);
    if (earlier != used_.end() && earlier->end < end) {
        times.first = std::max(times.first, earlier->end);
    } else if (earlier != used_.end()) {
        if (earlier->target == work.target) return std::nullopt;
        // The same series with a new target, which the devices take up where they were.
        times.first = earlier->first;
        times.end = earlier->end;
    }
    if (used_.size() == remembered_headers) used_.pop_back();
    used_.push_front(times);
    return times;
}

bool GetworkSession::submit(const Claim& claim, Time now) {
    submissions_.push_back({claim, RepeatedCall{context(), submission_for(claim).value(), 1s}});
    if (settle(submissions_.back(), now)) submissions_.pop_back();
    return true;
}

bool GetworkSession::settle(Submission& submission, Time now) {
    auto& [claim, call] = submission;
    const bool is_hopeless =
        !call.in_flight() && (call.failures() == submission_attempts || !claim.job->live());
    if (is_hopeless || claim.expires(now)) {
        context().listener.on_unanswered();
        return true;
    }
    const std::optional<RpcReply> reply = call.poll(now);
    if (reply) context().listener.on_verdict(claim, getwork_verdict(context(), *reply));
    return reply.has_value();
}

}  // namespace lodeminer::pool
