#include "pool/http/block_template.hpp"

#include <array>
#include <limits>

#include "pool/message.hpp"
#include "pool/session.hpp"

namespace lodeminer::pool {
namespace {

// Fields by which nodes ask for payments to others, or for parts of a block that Bitcoin's does not have.
constexpr std::array foreign_fields{
    "masternode", "masternodes", "payee",    "superblock",       "smartnode", "znode",    "founder", "devfee",
    "treasury",   "minerfund",   "screfund", "coinbase_payload", "stateroot", "utxoroot", "mweb",
};

// Nodes send such fields blank while they do not apply.
bool is_blank(const Json& value) {
    if (value.is_object()) {
        return std::ranges::all_of(value.members(),
                                   [](const auto& member) { return is_blank(member.second); });
    }
    return value.is_null() || value == "" || value == 0 || value == false || value == Json::array({});
}

void check_demands(const Json& result) {
    if (!is_blank(result["rules"])) {
        for (const Json& item : field("rules", result["rules"], std::mem_fn(&Json::items))) {
            const std::string rule = field("rules", item, read_id);
            if (rule.starts_with('!') && rule != "!segwit") {
                throw Refusal(
                    fmt::format("its blocks need the rule {}, which we do not know", rule.substr(1)));
            }
        }
    }
    for (const char* name : foreign_fields) {
        if (!is_blank(result[name])) {
            throw Refusal(
                fmt::format("its blocks need \"{}\", a payment or part that we do not build", name));
        }
    }
    if (result.has("coinbasetxn") && !result.has("coinbasevalue")) {
        throw Refusal("it dictates the coinbase, which would not pay to --coinbase-addr");
    }
}

bool lists(const Json& list, const Json& item) {
    return list.is_array() && std::ranges::contains(list.items(), item);
}

u32 read_u32(const Json& value) {
    return static_cast<u32>(read_integer(value, 0, std::numeric_limits<u32>::max()));
}

u64 read_amount(const Json& value) { return read_integer(value, 0, std::numeric_limits<u64>::max()); }

Bytes read_flags(const Json& value) {
    Bytes flags;
    if (is_blank(value)) return flags;
    for (const auto& member : value.members()) append(flags, read_hex(member.second));
    return flags;
}

Header read_header(const Json& result, const Conventions& conventions) {
    u32 version = field("version", result["version"], read_u32);
    // The node counts the bonus for proof of knowledge into the reward, but leaves the flag to us.
    if (conventions.knowledge_flag != 0 && read_flag(result[conventions.knowledge_field]) == true)
        version |= conventions.knowledge_flag;
    const Digest previous = field("previousblockhash", result["previousblockhash"], read_display_digest);
    const u32 time = field("curtime", result["curtime"], read_u32);
    return make_header(version, previous, time, field("bits", result["bits"], read_word));
}

void read_transactions(const Json& list, BlockTemplate& block) {
    for (const Json& item : list.items()) {
        const Digest id = field("txid", item[item.has("txid") ? "txid" : "hash"], read_display_digest);
        const bool has_witness = item.has("hash") && field("hash", item["hash"], read_display_digest) != id;
        if (has_witness && block.witness_commitment.empty()) {
            throw std::invalid_argument("one has a witness, but there is no default_witness_commitment");
        }
        block.transaction_ids.push_back(id);
        block.transactions.push_back(field("data", item["data"], read_transaction));
    }
}

}  // namespace

BlockTemplate parse_block_template(const Json& result, const Conventions& conventions) {
    check_demands(result);
    BlockTemplate block;
    block.header = read_header(result, conventions);
    block.target = reachable(Target{field("target", result["target"], read_display_digest)});
    block.height = field("height", result["height"], read_u32);
    block.reward = field("coinbasevalue", result["coinbasevalue"], read_amount);
    block.coinbase_flags = field("coinbaseaux", result["coinbaseaux"], read_flags);
    if (!is_blank(result["default_witness_commitment"])) {
        block.witness_commitment =
            field("default_witness_commitment", result["default_witness_commitment"], read_hex);
    }
    field("transactions", result["transactions"], [&](const Json& list) { read_transactions(list, block); });
    if (!result["workid"].is_null()) block.work_id = field("workid", result["workid"], read_id);
    block.segwit_in_force = lists(result["rules"], "segwit") || lists(result["rules"], "!segwit");
    block.may_be_proposed = lists(result["capabilities"], "proposal");
    return block;
}

std::vector<Digest> merkle_branches(std::vector<Digest> leaves, const Conventions& conventions) {
    std::vector<Digest> branches;
    while (!leaves.empty()) {
        branches.push_back(leaves.front());
        std::vector<Digest> parents;
        for (std::size_t left = 1; left < leaves.size(); left += 2) {
            const std::size_t right = std::min(left + 1, leaves.size() - 1);
            parents.push_back(conventions.merkle_parent(leaves[left], leaves[right]));
        }
        leaves = std::move(parents);
    }
    return branches;
}

}  // namespace lodeminer::pool
