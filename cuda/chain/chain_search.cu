#include <cmath>

#include "cuda/chain/chain_search.cuh"
#include "cuda/chain/chains.hpp"

namespace lodeminer::cuda {
namespace {

// Nearly a batch's time of the chains that need several passes, in 300 MB for the two batches.
constexpr u64 most_stored_nonces = u64{1} << 21;
// A value and its places in two sets of lists, with their slack.
constexpr u64 bytes_per_stored_nonce = sizeof(Value) + 4 * sizeof(u32);

// A hash spreads nonces evenly over the routes, so a list needs its share and 16 standard deviations more.
u32 list_capacity(u64 nonces, u32 routes) {
    return static_cast<u32>(std::min(nonces, nonces / routes + static_cast<u64>(8 * std::sqrt(nonces))));
}

std::vector<std::unique_ptr<ChainKernel>> load_kernels(const Plan& plan, const Card& card) {
    std::vector<std::unique_ptr<ChainKernel>> kernels;
    for (const Leg& leg : plan) {
        for (const PlannedPass& pass : leg.passes) kernels.push_back(pass.kernel->load(card));
    }
    return kernels;
}

}  // namespace

ChainSearch::ChainSearch(const Chain& chain, const Card& card, u64 most_nonces, Ending ending,
                         unsigned most_fused)
    : plan_(plan_chain(chain, card.shared_bytes, most_fused)),
      ending_(ending),
      max_batch_(most_nonces),
      alignment_(card.multiprocessors * team_size),
      kernels_(load_kernels(plan_, card)),
      counters_(plan_.size() * Step::max_routes + kernels_.size()) {
    if (seals_header(chain)) seal_memory_.emplace();
    const bool stores_values = kernels_.size() > 1 || ending == Ending::keep;
    if (stores_values) {
        const u64 affordable = free_device_bytes() / 2 / workspaces_.size() / bytes_per_stored_nonce;
        max_batch_ = std::min({max_batch_, most_stored_nonces, std::max(affordable, alignment_)});
    }
    u32 places = 0;
    for (const Leg& leg : plan_)
        places = std::max(places, leg.routes * list_capacity(max_batch_, leg.routes));

    for (Workspace& workspace : workspaces_) {
        workspace.team_tickets = allocate<u32>(card.multiprocessors * most_teams_per_multiprocessor);
        if (stores_values) workspace.values = allocate<Value>(max_batch_);
        if (plan_.size() > 1) workspace.places = {allocate<u32>(places), allocate<u32>(places)};
    }
}

RouteLists ChainSearch::lists_of(std::size_t leg, const Batch& batch, Counter* counters) const {
    if (leg == plan_.size()) return {};
    const Workspace& workspace = workspaces_[batch.slot];
    return {.routes = plan_[leg].routes,
            .shift = plan_[leg].shift,
            .capacity = list_capacity(batch.goal.count, plan_[leg].routes),
            .places = workspace.places[leg % 2].get(),
            .sizes = counters + leg * Step::max_routes};
}

void ChainSearch::prepare(const Puzzle& puzzle) {
    const HeaderWords words = HeaderWords::of(puzzle.header);
    const Stage first_stage = plan_.front().passes.front().programs[0].operations[0].stage;
    header_ = {words, kernels_.front()->midstate(first_stage, words)};
    if (seal_memory_) seal_tables_ = seal_memory_->prepare(puzzle);
}

void ChainSearch::start(const Batch& batch, const std::function<void()>& after_pass) {
    const Workspace& workspace = workspaces_[batch.slot];
    Counter* const counters = counters_.zeroed_for(batch);
    Pass pass{.goal = batch.goal,
              .header = header_,
              .seal = seal_tables_,
              .values = workspace.values.get(),
              .slot = batch.slot,
              .team_tickets = workspace.team_tickets.get()};
    std::size_t launched = 0;
    for (std::size_t leg = 0; leg < plan_.size(); ++leg) {
        pass.lists = lists_of(leg, batch, counters);
        pass.next_lists = lists_of(leg + 1, batch, counters);
        pass.ending = leg + 1 < plan_.size() ? Ending::sort : ending_;
        for (const PlannedPass& planned : plan_[leg].passes) {
            pass.programs = planned.programs;
            pass.tickets = counters + plan_.size() * Step::max_routes + launched;
            kernels_[launched++]->start(pass, batch.stream);
            after_pass();
        }
    }
}

std::unique_ptr<Search> chain_search(const Chain& chain, const Card& card) {
    // Keeps a batch short on a slow card, whatever intensity is asked for.
    constexpr u64 most_nonces = u64{1} << 24;
    return std::make_unique<ChainSearch>(chain, card, most_nonces);
}

std::vector<Digest> chain_digests(const Chain& chain, const Card& card, const Puzzle& puzzle,
                                  NonceRange nonces) {
    if (nonces.empty()) return {};
    ChainSearch search{chain, card, nonces.size(), Ending::keep};
    search.prepare(puzzle);
    const DeviceMemory<Findings> findings = allocate<Findings>();
    std::vector<Digest> digests;
    digests.reserve(nonces.size());
    while (!nonces.empty()) {
        const NonceRange batch = nonces.take(search.max_batch());
        // The default stream, so that the copy waits for the kernels.
        search.start({Goal::of(batch, puzzle.target, findings.get()), nullptr, 0});
        std::vector<std::array<Digest, 2>> values(batch.size());
        check(cudaMemcpy(values.data(), search.values(0), values.size() * sizeof(Value),
                         cudaMemcpyDeviceToHost),
              "cudaMemcpy");
        for (const std::array<Digest, 2>& halves : values) digests.push_back(halves[0]);
    }
    return digests;
}

}  // namespace lodeminer::cuda
