#pragma once

#include <list>
#include <utility>

#include "pool/http/rpc.hpp"

namespace lodeminer::pool {

// Gets found blocks to the node. It outlives sessions: a block is written to disk, then sent until the node
// answers, however often the connection fails meanwhile.
class BlockCourier {
public:
    explicit BlockCourier(const SessionContext& context) : context_(context) {}

    // The share is for a SoloJob. False, with nothing done, if a block on the same parent is on its way:
    // the two would only compete.
    bool deliver(const Share& share, Time now);
    // The node wants a block of this height on this parent. If one is on disk, from before a restart or from
    // a node that has failed, it is sent. It is logged, but not counted as this node's share.
    void deliver_saved(u64 height, const Digest& parent, Time now);
    void advance(Time now);

    std::size_t undelivered() const { return deliveries_.size(); }
    // The parent of the block that the node has accepted since the last call, if any.
    std::optional<Digest> take_extended_tip() { return std::exchange(extended_tip_, std::nullopt); }
    // Throws Refusal, and starts counting anew, if the node has refused too many blocks in a row.
    void check_refusals();

private:
    struct Delivery {
        Digest parent;
        std::optional<Claim> claim;  // none for a block from the disk
        RepeatedCall call;
    };

    void save(const Share& share, const std::string& block_hex) const;
    void send(const Digest& parent, const std::optional<Claim>& claim, const std::vector<Json>& params,
              Time now);
    // True once the node has given its verdict.
    bool settle(Delivery& delivery, Time now);
    void on_accepted(const Delivery& delivery);
    void on_refused(const Delivery& delivery, const std::string& reason);

    const SessionContext& context_;
    std::list<Delivery> deliveries_;
    std::optional<Digest> last_parent_;  // of the latest block sent
    std::optional<Digest> extended_tip_;
    unsigned refusals_in_a_row_ = 0;
};

}  // namespace lodeminer::pool
