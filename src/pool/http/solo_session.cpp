#include "pool/http/solo_session.hpp"

#include <utility>

#include "pool/message.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

u64 random_seed() {
    std::random_device device;
    return u64{device()} << 32 | device();
}

}  // namespace

SoloSession::SoloSession(const SessionContext& context)
    : HttpSession(context),
      salts_(random_seed()),
      names_algorithm_(context.pool.conventions.on_node.has_value()) {}

void SoloSession::advance(Time now) {
    HttpSession::advance(now);
    tend_proposal(now);
}

// Our own block ends the work that it came from, unless the node has told us of the next already.
void SoloSession::on_block_taken(const Digest& parent) {
    if (parent != previous_block_) return;
    previous_block_.reset();
    lease_.reset();
    cancel_fetches();
    refresh_at_once();
}

// A node with several algorithms that is not told which serves the one that it is set to, and its template
// need not say so.
SoloSession::Question SoloSession::question() const {
    if (payout_script_.empty()) return Question::address;
    return names_algorithm_ || asked_algorithm_ ? Question::work : Question::algorithm;
}

RpcRequest SoloSession::fetch_request() const {
    switch (question()) {
        case Question::address:
            return {"validateaddress", Json::array({context().settings.coinbase_address})};
        case Question::algorithm: return {"getmininginfo"};
        default: return template_request(nullptr);
    }
}

RpcRequest SoloSession::template_request(const Json& long_poll_id) const {
    Json::Members wishes{
        {"rules", names_mweb_ ? Json::array({"segwit", "mweb"}) : Json::array({"segwit"})},
        {"capabilities", Json::array({"coinbasevalue", "longpoll", "workid"})},
    };
    if (!long_poll_id.is_null()) wishes.emplace_back("longpollid", long_poll_id);
    std::vector<Json> params{Json::object(wishes)};
    if (names_algorithm_) params.emplace_back(context().pool.conventions.on_node->name);
    return {"getblocktemplate", Json::array(params), limits::template_size};
}

void SoloSession::take(const RpcReply& reply, Source source, Time now) {
    if (question() == Question::algorithm && source == Source::fetch) {
        // An error only means that the node does not say.
        check_algorithm(reply.result.value_or(nullptr)["pow_algo"]);
        asked_algorithm_ = true;
        return;
    }
    if (!reply.result) {
        const RpcError& error = reply.result.error();
        const std::string complaint = fmt::format("{}: {}", fetch_request().method, error.text);
        if (source == Source::long_poll) throw std::invalid_argument(complaint);
        if (adapt_request(error)) return;
        if (error.code == RpcError::no_such_method || error.code == RpcError::bad_argument)
            throw Refusal(complaint);
        throw std::invalid_argument(complaint);
    }
    if (question() == Question::address) {
        take_address(*reply.result);
    } else {
        take_template(reply, now);
    }
}

void SoloSession::take_address(const Json& result) {
    const std::string& address = context().settings.coinbase_address;
    if (read_flag(result["isvalid"]) != true) {
        throw Refusal(fmt::format("it calls the address {} invalid", address));
    }
    if (result.has("scriptPubKey")) payout_script_ = field("scriptPubKey", result["scriptPubKey"], read_hex);
    if (payout_script_.empty()) {
        throw Refusal(fmt::format(
            "it does not say which script pays {}; try getwork, without --coinbase-addr", address));
    }
}

bool SoloSession::adapt_request(const RpcError& error) {
    if (question() != Question::work) return false;
    // Only DigiByte and its kin take the algorithm's name.
    if (error.code == RpcError::wrong_usage) return std::exchange(names_algorithm_, false);
    // Litecoin and its kin want this rule named even while it is not in force. Once it is, the template says
    // so and is refused.
    if (error.code == RpcError::bad_argument && error.text.contains("mweb")) {
        return !std::exchange(names_mweb_, true);
    }
    return false;
}

void SoloSession::take_template(const RpcReply& reply, Time now) {
    const Json& result = *reply.result;
    BlockTemplate block = parse_block_template(result, context().pool.conventions);
    check_version(block.header.version());
    check_algorithm(result["pow_algo"]);
    if (const Json id = result["longpollid"]; !id.is_null() && id.dump().size() <= limits::id_size) {
        const std::string uri = result["longpolluri"].is_string() ? result["longpolluri"].string() : "";
        long_poll(reply, uri, template_request(id));
    }

    const Digest parent = previous_block(block.header);
    const bool voids = parent != previous_block_ ||
                       (read_flag(result["submitold"]) == false && !context().settings.submit_stale);
    const Lease lease = voids ? new_lease() : lease_;
    const Payout payout{payout_script_, context().settings.coinbase_signature, salts_()};
    const bool may_be_proposed = block.may_be_proposed;
    const auto job = std::make_shared<SoloJob>(context().origin(lease), std::move(block), payout);
    lease_ = lease;
    previous_block_ = parent;
    cancel_fetches();
    refreshed(now);
    hand_over(job, may_be_proposed);
}

// Rules change with the height, so one block on each parent is proposed. Only the first verdict is waited
// for.
void SoloSession::hand_over(const std::shared_ptr<const SoloJob>& job, bool may_be_proposed) {
    const bool waits = may_be_proposed && !any_proposal_passed_;
    held_job_ = waits ? job : nullptr;
    if (!waits) context().listener.on_job(job, Handover::replace);
    if (may_be_proposed && !proposal_ && proposed_on_ != previous_block_) {
        proposal_.emplace(context(), *job);
        proposed_on_ = previous_block_;
    }
}

void SoloSession::tend_proposal(Time now) {
    if (!proposal_ || !proposal_->passed(now)) return;
    proposal_.reset();
    any_proposal_passed_ = true;
    if (held_job_) context().listener.on_job(std::exchange(held_job_, nullptr), Handover::replace);
}

// A node that does not know the name silently serves its default algorithm.
void SoloSession::check_version(u32 version) const {
    const PoolSettings& pool = context().pool;
    if (names_algorithm_ &&
        (version & NodeAlgorithm::version_mask) != pool.conventions.on_node->version_bits) {
        throw Refusal(fmt::format("its template, of version {:08x}, is for another algorithm than {}",
                                  version, pool.algorithm));
    }
}

void SoloSession::check_algorithm(const Json& pow_algo) const {
    if (!pow_algo.is_string()) return;
    const PoolSettings& pool = context().pool;
    // Their "groestl" is never Groestlcoin's hash.
    const std::string name = lower_case(pow_algo.string());
    const std::string served = name == "groestl" ? "myr-gr" : name;
    if (served == pool.algorithm) return;
    throw Refusal(
        fmt::format("it serves another algorithm, {}{}", context().quote(served),
                    pool.algorithm == "groestl" ? "; for what it calls groestl, use -a myr-gr" : ""));
}

}  // namespace lodeminer::pool
