#pragma once

#include <random>

#include "pool/http/http_session.hpp"
#include "pool/http/proposal.hpp"
#include "pool/http/solo_job.hpp"

namespace lodeminer::pool {

// Solo mining with getblocktemplate. The node is first asked for the address's script: the same address can
// mean different scripts on different chains, and the wrong one burns the reward.
class SoloSession final : public HttpSession {
public:
    explicit SoloSession(const SessionContext& context);

    void advance(Time now) override;
    // Blocks go by the courier, so one that comes here would only compete with one on its way.
    std::size_t awaited_shares() const override { return 0; }
    bool has_room_for_share() const override { return true; }
    bool submit(const Claim& /*claim*/, Time /*now*/) override { return false; }
    void on_block_taken(const Digest& parent) override;

private:
    // What the node is asked next.
    enum class Question { address, algorithm, work };

    Question question() const;
    RpcRequest fetch_request() const override;
    std::size_t fetches_wanted(Time now) const override { return refresh_due(now) ? 1 : 0; }
    void take(const RpcReply& reply, Source source, Time now) override;

    RpcRequest template_request(const Json& long_poll_id) const;
    void take_address(const Json& result);
    // True if the error asks for another form of request, which the next one will have.
    bool adapt_request(const RpcError& error);
    void take_template(const RpcReply& reply, Time now);
    void hand_over(const std::shared_ptr<const SoloJob>& job, bool may_be_proposed);
    void tend_proposal(Time now);
    void check_version(u32 version) const;
    // `pow_algo` is that field of a reply, which only nodes with several algorithms have.
    void check_algorithm(const Json& pow_algo) const;

    std::mt19937_64 salts_;
    Bytes payout_script_;  // empty until the node has told us
    bool names_algorithm_;
    bool asked_algorithm_ = false;
    bool names_mweb_ = false;
    std::optional<Digest> previous_block_;
    Lease lease_;
    std::optional<Proposal> proposal_;
    std::optional<Digest> proposed_on_;  // the parent of the latest block proposed
    bool any_proposal_passed_ = false;
    std::shared_ptr<const SoloJob> held_job_;
};

}  // namespace lodeminer::pool
