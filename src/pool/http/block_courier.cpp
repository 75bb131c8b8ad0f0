#include "pool/http/block_courier.hpp"

#include <system_error>
#include <utility>

#include "pool/http/saved_blocks.hpp"
#include "pool/http/solo_job.hpp"
#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

// Codes by which a node says "not now": no peers, still syncing, starting up.
bool is_temporary(const RpcError& error) {
    return error.code == -9 || error.code == -10 || error.code == -28;
}

}  // namespace

bool BlockCourier::deliver(const Share& share, Time now) {
    const Digest parent = previous_block(share.solution.header);
    // One from the disk may be there because it was refused, so it holds no other back.
    const auto competes = [&](const Delivery& other) { return other.claim && other.parent == parent; };
    if (std::ranges::any_of(deliveries_, competes)) return false;

    const auto& job = static_cast<const SoloJob&>(*share.job);
    const std::string block = job.block_hex(share.puzzle_index, share.solution.header);
    save(share, block);
    std::vector<Json> params{block};
    if (job.work_id()) params.push_back(Json::object({{"workid", *job.work_id()}}));
    send(parent, Claim{share, now}, params, now);
    return true;
}

void BlockCourier::deliver_saved(u64 height, const Digest& parent, Time now) {
    if (parent == last_parent_) return;
    const std::filesystem::path& folder = context_.settings.block_directory;
    try {
        if (const std::optional<SavedBlock> block = find_saved_block(folder, height, parent)) {
            context_.log.notice("The node lacks block {}; sending {}", height, block->path.string());
            send(parent, std::nullopt, {block->hex}, now);
        }
    } catch (const std::system_error& error) {
        context_.log.warning("Cannot look for unsent blocks in {}: {}", folder.string(),
                             error.code().message());
    }
}

// A full disk is no reason to hold the block back from the node.
void BlockCourier::save(const Share& share, const std::string& block_hex) const {
    const u64 height = job_of(share).facts().height.value_or(0);
    const std::filesystem::path path =
        block_path(context_.settings.block_directory, height, share.solution.digest);
    try {
        save_block(path, block_hex);
        context_.log.notice("Found block {}, saved as {}", height, path.string());
    } catch (const std::system_error& error) {
        context_.log.error("Found block {}, but cannot save it as {}: {}", height, path.string(),
                           error.code().message());
    }
}

void BlockCourier::send(const Digest& parent, const std::optional<Claim>& claim,
                        const std::vector<Json>& params, Time now) {
    if (deliveries_.size() == limits::undelivered_blocks) {
        deliveries_.pop_front();
        context_.listener.on_unanswered();
    }
    const RpcRequest request{"submitblock", Json::array(params)};
    deliveries_.push_back({parent, claim, RepeatedCall{context_, request, std::chrono::seconds{1}}});
    last_parent_ = parent;
    advance(now);
}

void BlockCourier::advance(Time now) {
    deliveries_.remove_if([&](Delivery& delivery) { return settle(delivery, now); });
}

void BlockCourier::check_refusals() {
    if (refusals_in_a_row_ < limits::refused_blocks) return;
    throw Refusal(fmt::format("it refused {} blocks in a row, so the algorithm (-a) is probably wrong",
                              std::exchange(refusals_in_a_row_, 0)));
}

bool BlockCourier::settle(Delivery& delivery, Time now) {
    const bool first_attempt = delivery.call.failures() == 0;
    const std::optional<RpcReply> reply = delivery.call.poll(now);
    if (first_attempt && delivery.call.failures() > 0) {
        context_.log.error("The node did not answer our block; it will be sent until it does");
    }
    if (!reply || (!reply->result && is_temporary(reply->result.error()))) return false;

    // The node may have taken the block in an attempt whose answer was lost.
    if (reply->result && (reply->result->is_null() || (*reply->result == "duplicate" && !first_attempt))) {
        on_accepted(delivery);
    } else {
        on_refused(delivery,
                   reply->result ? context_.quote(error_text(*reply->result)) : reply->result.error().text);
    }
    return true;
}

void BlockCourier::on_accepted(const Delivery& delivery) {
    extended_tip_ = delivery.parent;
    refusals_in_a_row_ = 0;
    if (delivery.claim) {
        context_.listener.on_accepted(*delivery.claim);
    } else {
        context_.log.notice("The node has accepted the saved block");
    }
}

void BlockCourier::on_refused(const Delivery& delivery, const std::string& reason) {
    if (delivery.claim) {
        ++refusals_in_a_row_;
        context_.listener.on_rejected(*delivery.claim, reason);
    } else {
        context_.log.warning("The node has not taken the saved block: {}", reason);
    }
}

}  // namespace lodeminer::pool
