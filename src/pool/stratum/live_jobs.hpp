#pragma once

#include <deque>

#include "pool/stratum/messages.hpp"

namespace lodeminer::pool {

// Decides which of a connection's jobs the pool still takes shares for.
class LiveJobs {
public:
    explicit LiveJobs(const SessionContext& context) : context_(context) {}

    // Makes the job, and voids those that it ends.
    std::shared_ptr<const PoolJob> issue(Notify notify, const Terms& terms);

private:
    struct Entry {
        std::string id;
        Digest search_space;
        Digest previous_block;
        Extranonce extranonce;
        Lease lease;
    };

    bool survives(const Entry& old, const Entry& fresh, std::optional<bool> clean) const;

    const SessionContext& context_;
    std::deque<Entry> entries_;
};

}  // namespace lodeminer::pool
