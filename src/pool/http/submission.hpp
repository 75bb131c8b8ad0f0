#pragma once

#include <list>

#include "pool/http/rpc.hpp"

// Handing a solution to an HTTP server, by getwork or submitblock.
namespace lodeminer::pool {

// Nothing for a Stratum share, which only its own connection can carry.
std::optional<RpcRequest> submission_for(const Claim& claim);
RpcRequest block_submission(const std::string& block_hex,
                            const std::optional<std::string>& work_id = std::nullopt);

Verdict getwork_verdict(const SessionContext& context, const RpcReply& reply);

// One block, offered to one server again and again until it gives a verdict on the block itself.
class BlockOffer {
public:
    BlockOffer(const SessionContext& server, RpcRequest request);

    // Begins an attempt if `pause` has passed since the last one, and gives the verdict once it is there.
    std::optional<Verdict> poll(Time now, Duration pause);
    void repeat_at_once() { last_attempt_.reset(); }

    // Why there is no verdict yet. Empty during the first attempt.
    const std::string& obstacle() const { return obstacle_; }

private:
    // True if the call has ended.
    bool collect(RpcCall& call, Time now);
    void read(const RpcReply& reply);
    void attempt(Time now);

    const SessionContext& server_;
    RpcRequest request_;
    std::list<RpcCall> calls_;  // oldest first
    std::optional<Time> last_attempt_;
    std::optional<Verdict> verdict_;
    std::string obstacle_;
};

}  // namespace lodeminer::pool
