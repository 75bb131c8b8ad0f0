#include "pool/http/proposal.hpp"

#include <fmt/format.h>

namespace lodeminer::pool {
namespace {

RpcRequest request_for(const SoloJob& job) {
    Json::Members wishes{{"mode", "proposal"}, {"data", job.proposal_hex()}};
    if (job.work_id()) wishes.emplace_back("workid", *job.work_id());
    return {.method = "getblocktemplate",
            .params = Json::array({Json::object(wishes)}),
            .timeout = std::chrono::seconds{10}};
}

// The chain has moved on, or the node insists on the proof of work.
bool says_nothing_of_the_block(std::string_view reason) {
    return reason.contains("inconclusive") || reason == "high-hash";
}

// Empty if there is none. It is safe to show.
std::string objection(const SessionContext& context, const RpcReply& reply) {
    const auto& result = reply.result;
    if (!result) return result.error().code == RpcError::undecodable ? result.error().text : "";
    const Json reason = result->is_object() ? (*result)["reject-reason"] : *result;
    if (!reason.is_string() || says_nothing_of_the_block(reason.string())) return "";
    return context.quote(reason.string());
}

}  // namespace

Proposal::Proposal(const SessionContext& context, const SoloJob& job)
    : context_(context), call_(context, request_for(job), Duration{}) {}

bool Proposal::passed(Time now) {
    const std::optional<RpcReply> reply = call_.poll(now);
    if (!reply) return call_.failures() > 0;
    if (const std::string reason = objection(context_, *reply); !reason.empty()) {
        throw Refusal(
            fmt::format("it would refuse our blocks ({}); check -a, or try getwork or a pool", reason));
    }
    return true;
}

}  // namespace lodeminer::pool
