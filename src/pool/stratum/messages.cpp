#include "pool/stratum/messages.hpp"

#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"
#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

// Pools disagree on the shape of this list, and nothing but resuming depends on it.
std::string find_subscription_id(const Json& subscriptions) {
    if (!subscriptions.is_array()) return {};
    std::vector<Json> pairs = subscriptions.items();
    pairs.push_back(subscriptions);
    for (const Json& pair : pairs) {
        if (pair[0] == "mining.notify" && pair[1].is_string())
            return pair[1].string().substr(0, limits::id_size);
    }
    return {};
}

Bytes read_extranonce1(const Json& value) {
    Bytes bytes = read_hex(value);
    if (bytes.size() > limits::extranonce1_size) {
        throw std::invalid_argument(fmt::format("longer than {} bytes", limits::extranonce1_size));
    }
    return bytes;
}

std::vector<Digest> read_branches(const Json& value) {
    const std::vector<Json> items = value.items();
    if (items.size() > limits::merkle_branches) {
        throw std::invalid_argument(fmt::format("more than {}", limits::merkle_branches));
    }
    std::vector<Digest> branches(items.size());
    std::ranges::transform(items, branches.begin(), read_digest);
    return branches;
}

Digest read_previous_block(const Json& value) {
    return Digest::from_bytes(swap_words(read_digest(value).bytes));
}

Bytes read_roots(const Json& value) { return swap_words(read_sized_hex(value, 2 * sizeof(Digest))); }

unsigned read_port(const Json& value) { return static_cast<unsigned>(read_integer(value, 1, 65535)); }

std::string read_host(const Json& value) {
    const std::string host = value.string();
    if (host.find_first_of("/@?#") != std::string::npos) throw std::invalid_argument("not a host name");
    const bool bare_ipv6 = host.contains(':') && !host.starts_with('[');
    return parse_url(bare_ipv6 ? "[" + host + "]" : host).url.host;
}

Duration read_wait(const Json& value) {
    const std::chrono::duration<double> wait{
        std::clamp<double>(read_number(value), 0, limits::reconnect_wait.count())};
    return std::chrono::duration_cast<Duration>(wait);
}

}  // namespace

Subscription parse_subscription(const Json& result) {
    return {find_subscription_id(result[0]), parse_extranonce(result[1], result[2])};
}

Extranonce parse_extranonce(const Json& first, const Json& second_size) {
    const auto read_size = [](const Json& size) { return read_integer(size, 1, limits::extranonce2_size); };
    Extranonce extranonce;
    extranonce.first = field("extranonce1", first, read_extranonce1);
    extranonce.second_size = field("extranonce2 size", second_size, read_size);
    return extranonce;
}

Notify parse_notify(const Json& params, const Conventions& conventions) {
    std::size_t index = 0;
    const auto next = [&](std::string_view name, auto read) { return field(name, params[index++], read); };
    // Roots push the branches from the fifth place to the sixth.
    const bool has_roots = conventions.header_roots && params[5].is_array();

    Notify notify;
    notify.job_id = next("job id", read_id);
    const Digest previous = next("previous hash", read_previous_block);
    const Bytes roots = has_roots ? next("roots", read_roots) : Bytes{};
    notify.coinbase1 = next("coinbase 1", read_hex);
    notify.coinbase2 = next("coinbase 2", read_hex);
    notify.branches = next("merkle branches", read_branches);
    const u32 version = next("version", read_word);
    const u32 bits = next("nbits", read_word);
    const u32 time = next("ntime", read_word);
    notify.clean = next("clean flag", read_flag);
    notify.header = make_header(version, previous, time, bits, roots);

    if (conventions.needs_transactions(version)) {
        throw std::invalid_argument("proof of knowledge is unsupported, as Stratum carries no transactions");
    }
    return notify;
}

Redirect parse_reconnect(const Json& params, const Url& current) {
    Redirect redirect{current};
    if (!params[0].is_null() && params[0] != "") redirect.url.host = field("host", params[0], read_host);
    if (!params[1].is_null()) redirect.url.port = field("port", params[1], read_port);
    if (!params[2].is_null()) redirect.wait = field("wait", params[2], read_wait);
    return redirect;
}

std::shared_ptr<const CoinbaseJob> make_stratum_job(JobOrigin origin, Notify notify, const Terms& terms) {
    const auto& [difficulty, target, target_is_derived] = terms.asked;
    JobFacts facts{std::move(notify.job_id),          notify.header,    target, difficulty,
                   coinbase_height(notify.coinbase1), target_is_derived};
    append(notify.coinbase1, terms.extranonce.first);
    Coinbase coinbase{std::move(notify.coinbase1), terms.extranonce.second_size, std::move(notify.coinbase2),
                      std::move(notify.branches)};
    return std::make_shared<CoinbaseJob>(std::move(origin), std::move(facts), std::move(coinbase));
}

Json submit_params(const std::string& user, const Claim& claim) {
    const PoolJob& job = *claim.job;
    const Header& header = claim.solution.header;
    return Json::array({user, job.facts().id, to_hex(job.extranonce2(claim.puzzle_index)),
                        fmt::format("{:08x}", header.time()), fmt::format("{:08x}", header.nonce())});
}

std::optional<u64> coinbase_height(ByteView coinbase) {
    constexpr u8 op_1 = 0x51;
    constexpr u8 op_16 = 0x60;
    // The input's index, then the script's size. Proof-of-stake coins have a time before them.
    for (const std::size_t index_offset : {37, 41}) {
        if (coinbase.size() < index_offset + 6 || load_le<u32>(coinbase, index_offset) != 0xffffffff)
            continue;
        const ByteView script = coinbase.subspan(index_offset + 5);
        const u8 opcode = script[0];
        if (opcode >= op_1 && opcode <= op_16) return opcode - op_1 + 1;
        if (opcode == 0 || opcode > sizeof(u32) || opcode >= script.size()) return std::nullopt;
        Bytes height{script.begin() + 1, script.begin() + 1 + opcode};
        height.resize(sizeof(u32));
        return load_le<u32>(height);
    }
    return std::nullopt;
}

}  // namespace lodeminer::pool
