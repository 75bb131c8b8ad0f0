#include "pool/http/submission.hpp"

#include "pool/http/getwork_job.hpp"
#include "pool/http/solo_job.hpp"
#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

Verdict submitblock_verdict(const SessionContext& context, const RpcReply& reply) {
    if (!reply.result) return std::unexpected{reply.result.error().text};
    // A duplicate is our own block, from an attempt whose answer was lost or by way of another node.
    const Json& result = *reply.result;
    if (result.is_null() || result.is_true() || result == "duplicate") return {};
    return std::unexpected{context.quote(error_text(result))};
}

// And not about the server's own state, such as a parent that it has yet to see.
bool is_about_the_block(const RpcReply& reply, bool is_getwork) {
    if (reply.result) return *reply.result != "prev-blk-not-found";
    const RpcError& error = reply.result.error();
    // Getwork pools reject with errors of their own making.
    return is_getwork ? !error.is_temporary() : error.code == RpcError::undecodable;
}

}  // namespace

std::optional<RpcRequest> submission_for(const Claim& claim) {
    const Header& header = claim.solution.header;
    if (const auto* job = dynamic_cast<const SoloJob*>(claim.job.get())) {
        return block_submission(job->block_hex(claim.puzzle_index, header), job->work_id());
    }
    if (const auto* job = dynamic_cast<const GetworkJob*>(claim.job.get())) {
        return RpcRequest{"getwork", Json::array({job->submission(header)})};
    }
    return std::nullopt;
}

RpcRequest block_submission(const std::string& block_hex, const std::optional<std::string>& work_id) {
    std::vector<Json> params{block_hex};
    if (work_id) params.push_back(Json::object({{"workid", *work_id}}));
    return {"submitblock", Json::array(params)};
}

Verdict getwork_verdict(const SessionContext& context, const RpcReply& reply) {
    if (reply.result && read_flag(*reply.result) == true) return {};
    const std::string reason = context.quote(reply.header("x-reject-reason"));
    if (!reason.empty()) return std::unexpected{reason};
    return std::unexpected{reply.result ? "no reason given" : reply.result.error().text};
}

BlockOffer::BlockOffer(const SessionContext& server, RpcRequest request)
    : server_(server), request_(std::move(request)) {
    request_.timeout = limits::share_answer;
}

std::optional<Verdict> BlockOffer::poll(Time now, Duration pause) {
    calls_.remove_if([&](RpcCall& call) { return collect(call, now); });
    if (!verdict_ && (!last_attempt_ || now - *last_attempt_ >= pause)) attempt(now);
    // A slow server may refuse the second copy and then accept the first.
    return verdict_ && (verdict_->has_value() || calls_.empty()) ? verdict_ : std::nullopt;
}

bool BlockOffer::collect(RpcCall& call, Time now) {
    try {
        const std::optional<RpcReply> reply = call.poll(now);
        if (reply) read(*reply);
        return reply.has_value();
    } catch (const ConnectionError& error) {
        obstacle_ = error.what();
        return true;
    }
}

void BlockOffer::read(const RpcReply& reply) {
    const bool is_getwork = request_.method == "getwork";
    const Verdict verdict =
        is_getwork ? getwork_verdict(server_, reply) : submitblock_verdict(server_, reply);
    if (!is_about_the_block(reply, is_getwork)) {
        obstacle_ = verdict.error();
    } else if (verdict || !verdict_) {
        verdict_ = verdict;
    }
}

// The oldest call stays open, in case the server is only slow.
void BlockOffer::attempt(Time now) {
    last_attempt_ = now;
    if (!calls_.empty() && obstacle_.empty()) obstacle_ = "no answer to " + request_.method;
    if (calls_.size() > 1) calls_.pop_back();
    try {
        calls_.emplace_back(server_, request_, now);
    } catch (const ConnectionError& error) {
        obstacle_ = error.what();
    }
}

}  // namespace lodeminer::pool
