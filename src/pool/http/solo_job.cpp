#include "pool/http/solo_job.hpp"

#include "lodeminer/hex.hpp"

namespace lodeminer::pool {
namespace {

constexpr std::size_t extranonce2_size = 6;
constexpr std::size_t max_script_size = 100;

template <std::unsigned_integral Word>
void append_le(Bytes& bytes, Word word) {
    bytes.resize(bytes.size() + sizeof word);
    store_le(bytes, bytes.size() - sizeof word, word);
}

void append_compact_size(Bytes& bytes, std::size_t size) {
    if (size < 0xfd) {
        bytes.push_back(static_cast<u8>(size));
    } else if (size <= 0xffff) {
        bytes.push_back(0xfd);
        append_le(bytes, static_cast<std::uint16_t>(size));
    } else {
        bytes.push_back(0xfe);
        append_le(bytes, static_cast<u32>(size));
    }
}

void append_output(Bytes& bytes, u64 value, ByteView script) {
    append_le(bytes, value);
    append_compact_size(bytes, script.size());
    append(bytes, script);
}

// The coinbase's script, up to the extranonce2 that ends it. What we add is one push, so that no byte of it
// counts as a signature operation.
Bytes script_head(const BlockTemplate& block, const Payout& payout) {
    Bytes script = push_height(block.height);
    append(script, block.coinbase_flags);
    script.push_back(static_cast<u8>(payout.signature.size() + sizeof payout.salt + extranonce2_size));
    script.insert(script.end(), payout.signature.begin(), payout.signature.end());
    append_le(script, payout.salt);
    if (script.size() + extranonce2_size > max_script_size) {
        throw std::invalid_argument("coinbaseaux and --coinbase-sig together overfill the coinbase");
    }
    return script;
}

Coinbase make_coinbase(const BlockTemplate& block, const Payout& payout, const Conventions& conventions) {
    constexpr u32 version = 1;
    constexpr u32 none = 0xffffffff;
    const Bytes script = script_head(block, payout);

    Bytes head;
    append_le(head, version);
    append_compact_size(head, 1);  // input
    append(head, Digest{}.bytes);  // the transaction that it spends
    append_le(head, none);         // which output of it
    append_compact_size(head, script.size() + extranonce2_size);
    append(head, script);

    Bytes tail;
    append_le(tail, none);  // sequence
    append_compact_size(tail, block.witness_commitment.empty() ? 1 : 2);
    append_output(tail, block.reward, payout.script);
    if (!block.witness_commitment.empty()) append_output(tail, 0, block.witness_commitment);
    append_le(tail, u32{0});  // lock time

    return {head, extranonce2_size, tail, merkle_branches(block.transaction_ids, conventions)};
}

// As BIP 144 spells a transaction, with the all-zero witness that the commitment counts on.
Bytes with_witness(ByteView coinbase) {
    constexpr std::array<u8, 2> marker_and_flag{0, 1};
    constexpr std::size_t word = sizeof(u32);
    Bytes bytes;
    append(bytes, coinbase.first(word));  // version
    append(bytes, marker_and_flag);
    append(bytes, coinbase.subspan(word, coinbase.size() - 2 * word));
    append_compact_size(bytes, 1);  // item
    append_compact_size(bytes, sizeof(Digest));
    append(bytes, Digest{}.bytes);
    append(bytes, coinbase.last(word));  // lock time
    return bytes;
}

}  // namespace

Bytes push_height(u64 height) {
    constexpr u8 op_1 = 0x51;
    if (height >= 1 && height <= 16) return {static_cast<u8>(op_1 + height - 1)};
    Bytes push{0};
    for (; height != 0; height >>= 8) push.push_back(static_cast<u8>(height));
    // The top bit is the sign.
    if ((push.back() & 0x80) != 0) push.push_back(0);
    push.front() = static_cast<u8>(push.size() - 1);
    return push;
}

SoloJob::SoloJob(const JobOrigin& origin, BlockTemplate block, const Payout& payout)
    : CoinbaseJob(origin, {"", block.header, block.target, block.target.difficulty(), block.height},
                  make_coinbase(block, payout, origin.conventions)),
      transactions_(std::move(block.transactions)),
      work_id_(std::move(block.work_id)),
      coinbase_has_witness_(block.segwit_in_force && !block.witness_commitment.empty()) {}

Puzzle SoloJob::puzzle(u64 index) const {
    Puzzle puzzle = CoinbaseJob::puzzle(index);
    if (conventions().needs_transactions(puzzle.header.version())) {
        Transactions all{coinbase(index)};
        all.insert(all.end(), transactions_.begin(), transactions_.end());
        puzzle.transactions = std::make_shared<const Transactions>(std::move(all));
    }
    return puzzle;
}

std::string SoloJob::block_hex(u64 index, const Header& solved) const {
    return block_hex(solved, coinbase(index));
}

// A node adds the coinbase's witness to a block that is submitted, but not to one that is proposed.
std::string SoloJob::proposal_hex() const {
    return block_hex(CoinbaseJob::puzzle(0).header,
                     coinbase_has_witness_ ? with_witness(coinbase(0)) : coinbase(0));
}

std::string SoloJob::block_hex(const Header& header, ByteView coinbase) const {
    Bytes block{header.bytes().begin(), header.bytes().end()};
    append_compact_size(block, transactions_.size() + 1);
    append(block, coinbase);
    for (const Bytes& transaction : transactions_) append(block, transaction);
    return to_hex(block);
}

}  // namespace lodeminer::pool
