#include "pool/http/block_courier.hpp"

#include <unistd.h>

#include <cstdio>
#include <system_error>
#include <utility>

#include "pool/http/solo_job.hpp"
#include "pool/message.hpp"

namespace lodeminer::pool {
namespace {

// Codes by which a node says "not now": no peers, still syncing, starting up.
bool is_temporary(const RpcError& error) {
    return error.code == -9 || error.code == -10 || error.code == -28;
}

void write_durably(const std::filesystem::path& path, std::string_view text) {
    std::filesystem::create_directories(path.parent_path());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "w"), std::fclose};
    if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
        std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
}

}  // namespace

bool BlockCourier::deliver(const Share& share, Time now) {
    const Digest parent = previous_block(share.solution.header);
    if (std::ranges::count(deliveries_, parent, &Delivery::parent) > 0) return false;

    const auto& job = static_cast<const SoloJob&>(*share.job);
    const std::string block = job.block_hex(share.puzzle_index, share.solution.header);
    save(share, block);
    std::vector<Json> params{block};
    if (job.work_id()) params.push_back(Json::object({{"workid", *job.work_id()}}));

    if (deliveries_.size() == limits::undelivered_blocks) {
        deliveries_.pop_front();
        context_.listener.on_unanswered();
    }
    const RpcRequest request{"submitblock", Json::array(params)};
    deliveries_.push_back(
        {parent, Claim{share, now}, RepeatedCall{context_, request, std::chrono::seconds{1}}});
    advance(now);
    return true;
}

// A full disk is no reason to hold the block back from the node.
void BlockCourier::save(const Share& share, const std::string& block_hex) const {
    const u64 height = job_of(share).facts().height.value_or(0);
    const std::filesystem::path path = context_.settings.block_directory /
                                       fmt::format("{}-{}.hex", height, share.solution.digest.display_hex());
    try {
        write_durably(path, block_hex + '\n');
        context_.log.notice("Found block {}, saved as {}", height, path.string());
    } catch (const std::system_error& error) {
        context_.log.error("Found block {}, but cannot save it as {}: {}", height, path.string(),
                           error.code().message());
    }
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
    if (!reply || (reply->error && is_temporary(*reply->error))) return false;

    // The node may have taken the block in an attempt whose answer was lost.
    if (!reply->error && (reply->result.is_null() || (reply->result == "duplicate" && !first_attempt))) {
        extended_tip_ = delivery.parent;
        refusals_in_a_row_ = 0;
        context_.listener.on_accepted(delivery.claim);
    } else {
        ++refusals_in_a_row_;
        context_.listener.on_rejected(
            delivery.claim, reply->error ? reply->error->text : context_.quote(error_text(reply->result)));
    }
    return true;
}

}  // namespace lodeminer::pool
