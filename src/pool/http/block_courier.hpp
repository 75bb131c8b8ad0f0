#pragma once

#include <map>
#include <set>

#include "pool/http/saved_blocks.hpp"
#include "pool/http/submission.hpp"

namespace lodeminer::pool {

// Gets the blocks of getwork and solo mining to the network. It outlives sessions: a block goes to the server
// whose work it is, its origin, until that gives a verdict. If that takes over a second, a solo block goes to
// every other node too.
class BlockCourier {
public:
    using Server = const SessionContext*;

    BlockCourier(const Settings& settings, const Log& log) : settings_(settings), log_(log), folder_(log) {}

    // All the pools. One that is no longer among them is forgotten, and may be destroyed after the call.
    void set_servers(std::vector<Server> servers);

    // False, with nothing done, for a Stratum share, or if a block on the same parent is on its way: the two
    // would only compete.
    bool deliver(Server origin, const Claim& claim, Time now);
    // A job shows where a server's chain stands. `is_new_tip` if it is its session's first on that parent. A
    // node that wants a block which we have found already gets that one, from memory or from the disk.
    void on_job(Server server, const PoolJob& job, bool is_new_tip, Time now);
    void advance(Time now);
    // Before the process ends: gives the blocks that are still being saved a few seconds.
    void finish() { folder_.report(std::chrono::seconds{3}); }

    // Those that are not yet overdue.
    std::size_t awaited_blocks(Server origin) const;
    // Why a block of this server's is overdue there. Empty if none is.
    std::string obstacle_at(Server origin) const;

private:
    struct Block {
        Digest parent;
        std::optional<u64> height;  // none for getwork, whose blocks only their origin can assemble
        RpcRequest request;
    };

    struct Delivery {
        Block block;
        Server origin;               // null once it has given its verdict or left the list
        std::optional<Claim> claim;  // none if the block has been counted
        Time began;
        // Until then it is offered every second. Afterwards only the origin is asked, now and then, to learn
        // whether it takes blocks again.
        Time wanted_until;
        std::map<Server, BlockOffer> offers = {};
        std::set<Server> tried = {};
        std::set<Server> on_same_chain = {};
        std::set<Server> complained_of = {};
        bool overdue = false;

        void forget(Server server);
    };

    struct TakenBlock {
        Block block;
        Time time;
        bool was_repeated = false;
    };

    void begin(Block block, Server origin, std::optional<Claim> claim, Time now);
    void repeat_known_block(Server node, const PoolJob& job, bool is_new_tip, Time now);
    // True once nothing more is to be done for it.
    bool tend(Delivery& delivery, Time now);
    void settle(Delivery& delivery, Server server, const Verdict& verdict, Time now);

    const Settings& settings_;
    const Log& log_;
    BlockFolder folder_;
    std::vector<Server> servers_;
    std::list<Delivery> deliveries_;
    std::optional<TakenBlock> last_taken_;
    std::optional<Digest> last_refused_parent_;
};

}  // namespace lodeminer::pool
