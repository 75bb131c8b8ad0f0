#include "pool/http/getwork_job.hpp"

#include "lodeminer/hex.hpp"
#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

// From the wire's order to the header's, and back.
Bytes reorder(ByteView bytes, const Conventions& conventions) {
    return conventions.getwork_swaps_words ? swap_words(bytes) : Bytes{bytes.begin(), bytes.end()};
}

Header read_header(ByteView data, const Conventions& conventions) {
    constexpr u32 roots_flag = 1U << 30;
    if (data.size() < Header::plain_size) throw std::invalid_argument("data: shorter than a header");
    const Header plain{reorder(data.first(Header::plain_size), conventions)};
    const bool has_roots = conventions.header_roots && (plain.version() & roots_flag) != 0 &&
                           data.size() >= Header::extended_size;
    return has_roots ? Header{reorder(data.first(Header::extended_size), conventions)} : plain;
}

std::shared_ptr<const Transactions> read_transactions(const Json& value) {
    Transactions transactions;
    for (const Json& item : value.items()) transactions.push_back(read_transaction(item));
    if (transactions.empty()) throw std::invalid_argument("there is no coinbase");
    return std::make_shared<const Transactions>(std::move(transactions));
}

}  // namespace

Getwork parse_getwork(const Json& result, const Conventions& conventions) {
    const Bytes data = field("data", result["data"], read_hex);
    Getwork work;
    work.header = read_header(data, conventions).with_nonce(0);
    append(work.tail, ByteView{data}.subspan(work.header.bytes().size()));
    work.target = reachable(Target{field("target", result["target"], read_digest)});
    if (conventions.needs_transactions(work.header.version())) {
        work.transactions = field("txs", result["txs"], read_transactions);
    }
    return work;
}

GetworkJob::GetworkJob(JobOrigin origin, Getwork work, u64 count)
    : PoolJob(std::move(origin), {"", work.header, work.target, work.target.difficulty()}),
      work_(std::move(work)),
      count_(count) {}

Puzzle GetworkJob::puzzle(u64 index) const {
    return {work_.header.with_time(work_.header.time() + static_cast<u32>(index)), work_.target,
            work_.transactions};
}

std::string GetworkJob::submission(const Header& solved) const {
    return to_hex(reorder(solved.bytes(), conventions())) + to_hex(work_.tail);
}

}  // namespace lodeminer::pool
