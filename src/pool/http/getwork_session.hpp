#pragma once

#include <deque>

#include "pool/http/getwork_job.hpp"
#include "pool/http/http_session.hpp"

namespace lodeminer::pool {

// Getwork. A fast card uses up a header in a third of a second, so headers are fetched ahead, several at a
// time, and none is handed out twice even if the server repeats itself.
class GetworkSession final : public HttpSession {
public:
    GetworkSession(const SessionContext& context, bool follow_x_stratum)
        : HttpSession(context), follow_x_stratum_(follow_x_stratum) {}

    void advance(Time now) override;
    std::size_t awaited_shares() const override { return submissions_.size(); }
    bool has_room_for_share() const override { return submissions_.size() < limits::parallel_submissions; }
    bool submit(const Claim& claim, Time now) override;
    void on_block_taken(const Digest& /*parent*/) override { refresh_at_once(); }

private:
    // The times at which a header has been handed out, the last job's being from `first` to before `end`.
    struct UsedTimes {
        Header timeless;
        u64 first;
        u64 end;
        Target target;
    };

    struct Submission {
        Claim claim;
        RepeatedCall call;
    };

    RpcRequest fetch_request() const override;
    std::size_t fetches_wanted(Time now) const override;
    void take(const RpcReply& reply, Source source, Time now) override;

    bool switch_to_stratum(const RpcReply& reply);
    // None if the work has all been handed out before.
    std::optional<UsedTimes> claim_times(const Getwork& work, u64 roll);
    // True once the submission needs no more attention.
    bool settle(Submission& submission, Time now);

    bool follow_x_stratum_;
    Lease lease_;
    std::optional<Digest> previous_block_;
    std::deque<UsedTimes> used_;  // newest first
    u64 puzzles_per_fetch_ = 1;
    std::list<Submission> submissions_;
};

}  // namespace lodeminer::pool
