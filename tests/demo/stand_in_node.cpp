#include "tests/demo/stand_in_node.hpp"

#include <fmt/format.h>

#include "lodeminer/hex.hpp"

namespace lodeminer::test {
namespace {

using demo::PoolCounts;
using demo::Time;

constexpr u32 header_time = 0x6b38fae8;
constexpr u32 header_bits = 0x1b0404cb;

Target target_of(const demo::PoolOptions& options) {
    return options.difficulty
               ? Target::from_difficulty(*options.difficulty / options.conventions.difficulty_factor)
               : Target::one_in(options.expected_hash_rate / options.shares_per_second);
}

}  // namespace

// As much HTTP as libcurl's requests need.
class StandInNode::Caller final : public Conversation {
public:
    explicit Caller(StandInNode& node) : node_(node) {}

    bool talk(std::string& input, std::string& output, Time now) override {
        if (now >= node_.next_block_) node_.start_block(now);
        if (!request_) read_request(input, now);
        if (!request_ || now < due_ || waits_while_at_ == node_.height_) return true;

        const Json result = node_.answer(*request_, now);
        const std::string body = Json::object({{"result", result}, {"error", nullptr}, {"id", 0}}).dump();
        output += fmt::format(
            "HTTP/1.1 200 OK\r\nX-Long-Polling: /longpoll\r\nX-Roll-NTime: expire={}\r\nContent-Length: "
            "{}\r\n\r\n{}",
            node_.options_.roll_seconds, body.size(), body);
        request_.reset();
        return true;
    }

private:
    void read_request(std::string& input, Time now) {
        constexpr std::string_view length_header = "Content-Length:";
        const std::size_t head_size = input.find("\r\n\r\n");
        if (head_size == std::string::npos) return;
        const std::size_t size =
            std::stoul(input.substr(input.find(length_header) + length_header.size(), 16));
        if (input.size() < head_size + 4 + size) return;

        request_ = Json::parse(input.substr(head_size + 4, size));
        due_ = now + node_.options_.latency;
        const Json long_poll_id = (*request_)["params"][0]["longpollid"];
        waits_while_at_ = long_poll_id.is_string() ? std::stoul(long_poll_id.string()) : 0;
        if (input.starts_with("POST /longpoll")) waits_while_at_ = node_.height_;
        input.erase(0, head_size + 4 + size);
    }

    StandInNode& node_;
    std::optional<Json> request_;
    Time due_;
    u64 waits_while_at_ = 0;
};

StandInNode::StandInNode(NodeOptions options)
    : options_(std::move(options)),
      target_(target_of(options_.pool)),
      server_(
          listen_on({.port = options_.pool.port}, "the node"),
          [this](const std::string& /*client_address*/) {
              counters_.count(&PoolCounts::connections);
              return std::make_unique<Caller>(*this);
          },
          Log{[](LogLevel, std::string_view) {}}, demo::miner_limits) {}

void StandInNode::start_block(Time now) {
    ++height_;
    next_block_ = now + options_.pool.job_interval;
    digests_.clear();
}

Json StandInNode::answer(const Json& request, Time now) {
    const Json method = request["method"];
    const Json first = request["params"][0];
    if (method == "getwork")
        return first.is_null() ? getwork(now) : Json{judge_getwork(first, now).is_null()};
    if (method == "getblocktemplate") return block_template(now);
    if (method == "submitblock") return judge_block(first, now);
    if (method == "validateaddress") return Json::object({{"isvalid", true}, {"scriptPubKey", "51"}});
    return nullptr;
}

Bytes StandInNode::reorder(ByteView header) const {
    if (!options_.pool.conventions.getwork_swaps_words) return {header.begin(), header.end()};
    Bytes swapped;
    for (std::size_t at = 0; at < header.size(); at += 4) append(swapped, reversed(header.subspan(at, 4)));
    return swapped;
}

// The height stands for the previous block, and the job's number for the merkle root.
Json StandInNode::getwork(Time now) {
    Bytes header(Header::plain_size);
    store_le(header, Header::version_offset, u32{2});
    store_le(header, Header::previous_block_offset, height_);
    store_le(header, Header::merkle_root_offset, counters_.count_job(now));
    store_le(header, Header::time_offset, header_time);
    store_le(header, Header::bits_offset, header_bits);
    return Json::object({{"data", to_hex(reorder(header))}, {"target", to_hex(target_.limit.bytes)}});
}

Json StandInNode::block_template(Time now) {
    counters_.count_job(now);
    const std::optional<NodeAlgorithm>& digibyte = options_.pool.conventions.on_node;
    return Json::object({
        {"version", 2 | (digibyte ? digibyte->version_bits : 0)},
        {"previousblockhash", fmt::format("{:064x}", height_)},
        {"transactions", Json::array({})},
        {"coinbasevalue", 1},
        {"target", target_.limit.display_hex()},
        {"curtime", header_time},
        {"bits", fmt::format("{:08x}", header_bits)},
        {"height", height_ + 1},
        {"longpollid", std::to_string(height_)},
    });
}

Json StandInNode::judge_getwork(const Json& data, Time now) {
    const Bytes bytes = from_hex(data.string());
    if (bytes.size() != Header::plain_size) return refuse(&PoolCounts::malformed, "wrong size");
    const Header header{reorder(bytes)};
    if (header.time() - header_time > options_.roll_seconds)
        return refuse(&PoolCounts::malformed, "time-too-new");
    return judge(header, now);
}

Json StandInNode::judge_block(const Json& hex, Time now) {
    const Bytes bytes = from_hex(hex.string());
    const ByteView block = bytes;
    if (block.size() <= Header::plain_size ||
        Digest::from_bytes(block.subspan(Header::merkle_root_offset, sizeof(Digest))) !=
            options_.pool.conventions.coinbase_hash(block.subspan(Header::plain_size + 1))) {
        return refuse(&PoolCounts::malformed, "bad-txnmrklroot");
    }
    Json refusal = judge(Header{block.first(Header::plain_size)}, now);
    if (refusal.is_null()) start_block(now);
    return refusal;
}

Json StandInNode::judge(const Header& header, Time now) {
    if (load_le<u32>(header.bytes(), Header::previous_block_offset) != height_) {
        return refuse(&PoolCounts::stale, "inconclusive");
    }
    const Digest digest = options_.pool.hash(header);
    if (!target_.met_by(digest)) return refuse(&PoolCounts::low_difficulty, "high-hash");
    if (!digests_.insert(digest.bytes).second) return refuse(&PoolCounts::duplicate, "duplicate");
    counters_.credit(target_, now);
    return nullptr;
}

Json StandInNode::refuse(demo::Counters::Counter counter, std::string_view reason) {
    counters_.count(counter);
    return reason;
}

}  // namespace lodeminer::test
