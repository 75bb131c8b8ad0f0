#include "pool/http/block_courier.hpp"

#include <algorithm>
#include <utility>

#include "pool/reject_reasons.hpp"

namespace lodeminer::pool {
namespace {

using namespace std::chrono_literals;

constexpr Duration short_pause = 1s;
constexpr Duration long_pause = 1min;
// With no word of the chain for this long, it has surely moved on.
constexpr Duration longest_want = 1h;

bool is_node(BlockCourier::Server server) { return is_solo_node(server->settings, server->pool); }

}  // namespace

void BlockCourier::Delivery::forget(Server server) {
    offers.erase(server);
    for (std::set<Server>* set : {&tried, &on_same_chain, &complained_of}) set->erase(server);
    if (server != origin) return;
    origin = nullptr;
    claim.reset();
}

void BlockCourier::set_servers(std::vector<Server> servers) {
    for (const Server server : std::exchange(servers_, std::move(servers))) {
        if (std::ranges::contains(servers_, server)) continue;
        for (Delivery& delivery : deliveries_) delivery.forget(server);
    }
    if (std::ranges::any_of(servers_, is_node)) folder_.check(settings_.block_directory);
}

bool BlockCourier::deliver(Server origin, const Claim& claim, Time now) {
    const Digest parent = claim.job->parent();
    // One from the disk may be there because it was refused, so it holds no other back.
    const auto competes = [&](const Delivery& other) { return other.claim && other.block.parent == parent; };
    if (std::ranges::any_of(deliveries_, competes)) return false;
    std::optional<RpcRequest> request = submission_for(claim);
    if (!request) return false;

    const std::optional<u64> height = claim.job->facts().height;
    if (height)
        folder_.save(settings_.block_directory, *height, claim.solution.digest, request->params[0].string());
    begin({parent, height, *std::move(request)}, origin, claim, now);
    return true;
}

void BlockCourier::begin(Block block, Server origin, std::optional<Claim> claim, Time now) {
    if (deliveries_.size() == limits::undelivered_blocks) {
        const Delivery& oldest = deliveries_.front();
        if (oldest.claim && !oldest.overdue) oldest.origin->listener.on_unanswered();
        deliveries_.pop_front();
    }
    Delivery& delivery =
        deliveries_.emplace_back(std::move(block), origin, std::move(claim), now, now + longest_want);
    delivery.on_same_chain.insert(origin);
    tend(delivery, now);
}

void BlockCourier::on_job(Server server, const PoolJob& job, bool is_new_tip, Time now) {
    bool is_on_its_way = false;
    for (Delivery& delivery : deliveries_) {
        if (job.parent() == delivery.block.parent) {
            is_on_its_way = true;
            delivery.on_same_chain.insert(server);
            if (is_new_tip) {
                delivery.wanted_until = now + longest_want;
                delivery.tried.erase(server);
            }
        } else if (delivery.on_same_chain.contains(server) && job.facts().height >= delivery.block.height) {
            delivery.wanted_until = std::min(delivery.wanted_until, now);
        }
        const auto offer = delivery.offers.find(server);
        // Its new tip may be our block, whose answer was lost.
        if (is_new_tip && offer != delivery.offers.end() && !offer->second.obstacle().empty())
            offer->second.repeat_at_once();
    }
    if (is_node(server) && !is_on_its_way) repeat_known_block(server, job, is_new_tip, now);
}

void BlockCourier::repeat_known_block(Server node, const PoolJob& job, bool is_new_tip, Time now) {
    const Digest parent = job.parent();
    const u64 height = job.facts().height.value_or(0);
    if (last_taken_ && last_taken_->block.parent == parent) {
        // A template from the very moment of the verdict may be older than it.
        const bool has_lost_it = !last_taken_->was_repeated && now - last_taken_->time >= short_pause;
        if (!is_new_tip && !has_lost_it) return;
        log_.notice("{} lacks block {}; sending it again", node->pool.label(), height);
        begin(last_taken_->block, node, std::nullopt, now);
        last_taken_->was_repeated = true;
    } else if (is_new_tip && parent != last_refused_parent_) {
        const std::optional<SavedBlock> saved = folder_.find(settings_.block_directory, height, parent);
        if (!saved) return;
        log_.notice("{} lacks block {}; sending {}", node->pool.label(), height, saved->path.string());
        begin({parent, height, block_submission(saved->hex)}, node, std::nullopt, now);
    }
}

void BlockCourier::advance(Time now) {
    folder_.report();
    deliveries_.remove_if([&](Delivery& delivery) { return tend(delivery, now); });
}

bool BlockCourier::tend(Delivery& delivery, Time now) {
    const bool needs_others =
        delivery.block.height && now < delivery.wanted_until && now - delivery.began >= short_pause;
    for (const Server server : servers_) {
        const bool is_due = server == delivery.origin || (needs_others && is_node(server));
        if (is_due && delivery.tried.insert(server).second)
            delivery.offers.try_emplace(server, *server, delivery.block.request);
    }
    for (auto entry = delivery.offers.begin(); entry != delivery.offers.end();) {
        auto& [server, offer] = *entry;
        const bool is_wanted = now < delivery.wanted_until;
        if (const std::optional<Verdict> verdict = offer.poll(now, is_wanted ? short_pause : long_pause)) {
            settle(delivery, server, *verdict, now);
            entry = delivery.offers.erase(entry);
            continue;
        }
        if (!offer.obstacle().empty() && delivery.complained_of.insert(server).second) {
            log_.error("{} has not taken our block yet: {}; trying again", server->pool.label(),
                       offer.obstacle());
        }
        ++entry;
    }
    if (now >= delivery.wanted_until)
        std::erase_if(delivery.offers, [&](const auto& offer) { return offer.first != delivery.origin; });

    delivery.overdue = now - delivery.began >= limits::share_answer;
    if (delivery.claim && delivery.claim->expires(now)) delivery.origin->listener.on_unanswered();
    return delivery.offers.empty() &&
           (needs_others || now >= delivery.wanted_until || !delivery.block.height);
}

// Another node than the origin may be on another chain, so only its acceptance is final.
void BlockCourier::settle(Delivery& delivery, Server server, const Verdict& verdict, Time now) {
    const Block& block = delivery.block;
    const bool is_origin = server == delivery.origin;
    const bool is_final = verdict || is_origin;
    const bool is_news = is_final && delivery.claim;
    if (!is_origin || !is_news) {
        log_.notice("{} has {}", server->pool.label(),
                    verdict ? "accepted our block" : "not taken our block: " + verdict.error());
    }
    if (is_news) delivery.origin->listener.on_verdict(*std::exchange(delivery.claim, std::nullopt), verdict);
    if (is_origin) delivery.origin = nullptr;
    if (is_final) delivery.wanted_until = now;
    // The server has shown that it gives verdicts, so there is no more need to ask it about old blocks.
    for (Delivery& other : deliveries_) {
        if (other.origin == server && other.overdue && now >= other.wanted_until) other.forget(server);
    }

    if (verdict) {
        if (block.height && (is_news || !last_taken_ || last_taken_->block.parent != block.parent))
            last_taken_ = {block, now};
        server->listener.on_block_taken(block.parent);
    } else if (is_origin && !means_stale(verdict.error())) {
        last_refused_parent_ = block.parent;
    }
}

std::size_t BlockCourier::awaited_blocks(Server origin) const {
    return std::ranges::count_if(deliveries_, [&](const Delivery& delivery) {
        return delivery.origin == origin && delivery.claim && !delivery.overdue;
    });
}

std::string BlockCourier::obstacle_at(Server origin) const {
    for (const Delivery& delivery : deliveries_) {
        if (delivery.origin == origin && delivery.overdue) return delivery.offers.at(origin).obstacle();
    }
    return "";
}

}  // namespace lodeminer::pool
