#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lodeminer/conventions.hpp"
#include "lodeminer/job.hpp"

namespace lodeminer::pool {

// A session holds one of these for as long as the server takes shares for the jobs made under it. Dropping
// it, as the end of the session does, voids them.
using Lease = std::shared_ptr<const void>;

inline Lease new_lease() { return std::make_shared<char>(); }

struct JobOrigin {
    u64 pool_id = 0;
    std::string algorithm;
    Conventions conventions;
    std::weak_ptr<const void> lease;
};

// What a server says about a job, in any protocol.
struct JobFacts {
    std::string id;
    Header header;  // where there is a coinbase to roll, without the merkle root
    Target target;
    double difficulty = 0;  // as the server counts it
    std::optional<u64> height = std::nullopt;
    // The server gave only the difficulty, so the target depends on the pool's factor.
    bool target_is_derived = false;
};

// Every job that leaves the pool side is one of these.
class PoolJob : public Job {
public:
    const std::string& algorithm() const final { return origin_.algorithm; }

    u64 pool_id() const { return origin_.pool_id; }
    bool live() const { return !origin_.lease.expired(); }
    const JobFacts& facts() const { return facts_; }
    // From the header's nBits. None if they are nonsense, which does not spoil a pool's shares.
    virtual std::optional<Target> network_target() const;
    bool solves_block(const Digest& digest) const;
    Digest parent() const;
    // The bytes of the coinbase that tell this puzzle from the others, if it is made that way.
    virtual Bytes extranonce2(u64 /*index*/) const { return {}; }

protected:
    PoolJob(JobOrigin origin, JobFacts facts) : origin_(std::move(origin)), facts_(std::move(facts)) {}

    // The same work, aimed at another target.
    PoolJob(const PoolJob& job, const Target& target) : PoolJob(job) { facts_.target = target; }

    const Conventions& conventions() const { return origin_.conventions; }
    // Names the series of `count` puzzles that starts with `first`.
    Digest name_series(const Header& first, u64 count) const;

private:
    JobOrigin origin_;
    JobFacts facts_;
};

inline const PoolJob& job_of(const Share& share) { return static_cast<const PoolJob&>(*share.job); }

// A header whose merkle root and nonce are zero. `roots` is empty or 64 bytes.
Header make_header(u32 version, const Digest& previous_block, u32 time, u32 bits, ByteView roots = {});

Digest previous_block(const Header& header);

// Reverses each group of four bytes, as Stratum and getwork do. The size must be a multiple of four.
Bytes swap_words(ByteView bytes);

}  // namespace lodeminer::pool
