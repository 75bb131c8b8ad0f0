#include "pool/coinbase_job.hpp"

#include "pool/limits.hpp"

namespace lodeminer::pool {

CoinbaseJob::CoinbaseJob(JobOrigin origin, JobFacts facts, Coinbase coinbase)
    : PoolJob(std::move(origin), std::move(facts)),
      coinbase_(std::move(coinbase)),
      search_space_(name_series(header(0), extranonce2_count())) {}

// Six bytes outlast any job, and leave room in an index for the time.
u64 CoinbaseJob::extranonce2_count() const {
    return u64{1} << 8 * std::min<std::size_t>(coinbase_.extranonce2_size, 6);
}

u64 CoinbaseJob::puzzle_count() const { return extranonce2_count() * (limits::time_roll + 1); }

Puzzle CoinbaseJob::puzzle(u64 index) const { return {header(index), facts().target}; }

Bytes CoinbaseJob::extranonce2(u64 index) const {
    Bytes bytes(sizeof index);
    store_le(bytes, 0, index % extranonce2_count());
    bytes.resize(coinbase_.extranonce2_size);
    return bytes;
}

Bytes CoinbaseJob::coinbase(u64 index) const {
    Bytes bytes = coinbase_.head;
    append(bytes, extranonce2(index));
    append(bytes, coinbase_.tail);
    return bytes;
}

Header CoinbaseJob::header(u64 index) const {
    Digest root = conventions().coinbase_hash(coinbase(index));
    for (const Digest& branch : coinbase_.branches) root = conventions().merkle_parent(root, branch);

    const Header& blank = facts().header;
    Bytes bytes;
    append(bytes, blank.bytes().first(Header::merkle_root_offset));
    append(bytes, root.bytes);
    append(bytes, blank.bytes().subspan(Header::time_offset));
    return Header{bytes}.with_time(blank.time() + static_cast<u32>(index / extranonce2_count()));
}

}  // namespace lodeminer::pool
