#include "demo/demo_job.hpp"

#include <fmt/format.h>

#include <ctime>

#include "lodeminer/hex.hpp"

namespace lodeminer::demo {
namespace {

constexpr std::string_view bits = "1b0404cb";
// The sequence, one output of nothing to nobody, and the lock time.
constexpr std::string_view coinbase2 = "ffffffff010000000000000000016a00000000";
constexpr u32 roots_flag = 1U << 30;
constexpr u32 most_seconds_ahead = 1800;

Digest scramble(std::string_view label, u64 number, const Conventions& conventions) {
    const std::string text = fmt::format("{} {}", label, number);
    return conventions.coinbase_hash(Bytes{text.begin(), text.end()});
}

std::string word(u32 value) { return fmt::format("{:08x}", value); }

// Stratum spells a header's fields as 32-bit numbers, so each group of eight digits goes in backwards.
void append_words(Bytes& bytes, std::string_view hex) {
    for (std::size_t at = 0; at < hex.size(); at += 8) append(bytes, reversed(from_hex(hex.substr(at, 8))));
}

std::string sized(const Json& value, std::size_t bytes) {
    std::string hex = value.string();
    if (hex.size() != 2 * bytes) throw std::invalid_argument("a field has the wrong size");
    return hex;
}

}  // namespace

DemoJob::DemoJob(u64 number, u32 height, const Conventions& conventions)
    : conventions_(conventions),
      id_(fmt::format("{:x}", number)),
      previous_block_(to_hex(scramble("block", height, conventions).bytes)),
      branches_{scramble("first branch", number, conventions),
                scramble("second branch", number, conventions)},
      version_(2),
      time_(static_cast<u32>(std::time(nullptr))) {
    // One input whose script of 22 bytes pushes the height, the job's number and both extranonces.
    coinbase1_ = fmt::format("0100000001{:064}ffffffff1603{:02x}{:02x}{:02x}08{:016x}08", 0, height & 0xff,
                             height >> 8 & 0xff, height >> 16 & 0x7f, number);
    if (conventions.header_roots && number % 2 == 0) {
        version_ |= roots_flag;
        roots_ = to_hex(scramble("state", number, conventions).bytes) +
                 to_hex(scramble("utxo", number, conventions).bytes);
    }
}

Json DemoJob::notify_params(bool clean) const {
    const Json branches = Json::array({to_hex(branches_[0].bytes), to_hex(branches_[1].bytes)});
    std::vector<Json> params{id_,  previous_block_, coinbase1_, coinbase2, branches, word(version_),
                             bits, word(time_),     clean};
    if (!roots_.empty()) params.emplace(params.begin() + 2, roots_);
    return Json::array(params);
}

Header DemoJob::header(const std::string& extranonce1, const Json& submit_params) const {
    const std::string extranonce2 = sized(submit_params[2], extranonce2_size);
    Digest root =
        conventions_.coinbase_hash(from_hex(coinbase1_ + extranonce1 + extranonce2 + std::string{coinbase2}));
    for (const Digest& branch : branches_) root = conventions_.merkle_parent(root, branch);

    Bytes bytes;
    append_words(bytes, word(version_) + previous_block_);
    append(bytes, root.bytes);
    append_words(bytes, sized(submit_params[3], 4) + std::string{bits} + sized(submit_params[4], 4) + roots_);
    const Header header{bytes};
    if (header.time() - time_ > most_seconds_ahead) throw std::invalid_argument("the time is out of range");
    return header;
}

}  // namespace lodeminer::demo
