#pragma once

#include <set>
#include <string>

#include "demo/counters.hpp"
#include "support/json.hpp"

namespace lodeminer::test {

struct NodeOptions {
    // Its difficulty is not steered: unless given, it follows from the expected hash rate. A new block comes
    // with every job interval.
    demo::PoolOptions pool;
    std::chrono::milliseconds latency{};  // of every answer
    unsigned roll_seconds = 0;            // as offered in X-Roll-NTime
};

// Serves getwork and getblocktemplate, with long polling, on 127.0.0.1 until destroyed. It hashes all that is
// submitted. A submitted block counts as a share, and starts the next block.
class StandInNode {
public:
    explicit StandInNode(NodeOptions options);

    std::string url() const { return "http://127.0.0.1:" + std::to_string(server_.endpoint().port); }
    demo::PoolCounts counts() const { return counters_.counts(); }

private:
    class Caller;

    void start_block(demo::Time now);
    Json answer(const Json& request, demo::Time now);
    Json getwork(demo::Time now);
    Json block_template(demo::Time now);
    // Each gives the reason for a refusal, or null.
    Json judge_getwork(const Json& data, demo::Time now);
    Json judge_block(const Json& hex, demo::Time now);
    Json judge(const Header& header, demo::Time now);
    Json refuse(demo::Counters::Counter counter, std::string_view reason);
    // To and from getwork's byte order.
    Bytes reorder(ByteView header) const;

    const NodeOptions options_;
    const Target target_;
    demo::Counters counters_;
    u32 height_ = 1000;
    demo::Time next_block_;
    std::set<std::array<u8, 32>> digests_;
    TcpServer server_;
};

}  // namespace lodeminer::test
