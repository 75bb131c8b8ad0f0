#pragma once

#include "pool/pool_job.hpp"
#include "support/json.hpp"

namespace lodeminer::pool {

// The result of getwork.
struct Getwork {
    Header header;  // with a nonce of zero
    Bytes tail;     // what follows the header in `data`, to be sent back untouched
    Target target;
    std::shared_ptr<const Transactions> transactions;
};

// Throws std::invalid_argument, naming the field.
Getwork parse_getwork(const Json& result, const Conventions& conventions);

// One header at `count` successive times, starting from its own.
class GetworkJob final : public PoolJob {
public:
    GetworkJob(JobOrigin origin, Getwork work, u64 count);

    Digest search_space() const override { return name_series(work_.header, count_); }
    u64 puzzle_count() const override { return count_; }
    Puzzle puzzle(u64 index) const override;

    // The hex that getwork takes back.
    std::string submission(const Header& solved) const;

private:
    Getwork work_;
    u64 count_;
};

}  // namespace lodeminer::pool
