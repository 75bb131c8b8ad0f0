#pragma once

#include "demo/pool_options.hpp"
#include "support/json.hpp"

namespace lodeminer::demo {

// A made-up Stratum job, held as the wire spells it.
class DemoJob {
public:
    static constexpr std::size_t extranonce2_size = 4;

    // Jobs differ if their numbers do. Where the algorithm allows roots, every other job has them.
    DemoJob(u64 number, u32 height, const Conventions& conventions);

    const std::string& id() const { return id_; }
    Json notify_params(bool clean) const;
    // The header that mining.submit's parameters describe. Throws std::invalid_argument for one of the wrong
    // type or size, or a time that a real pool would refuse.
    Header header(const std::string& extranonce1, const Json& submit_params) const;

private:
    const Conventions& conventions_;
    std::string id_;
    std::string previous_block_;
    std::string roots_;
    std::string coinbase1_;
    std::vector<Digest> branches_;
    u32 version_;
    u32 time_;
};

}  // namespace lodeminer::demo
