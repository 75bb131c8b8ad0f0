#include "cuda/chain/chain_search.hpp"

#include <cmath>

namespace lodeminer::cuda {
namespace {

// Keeps a batch short on a slow card, whatever intensity is asked for.
constexpr u64 most_nonces = u64{1} << 24;
// A plan of several passes stores each nonce's value. This many outlast a batch's time, and take 300 MB
// for the two batches.
constexpr u64 most_stored_nonces = u64{1} << 21;
// A value and its places in two sets of lists, with their slack.
constexpr u64 bytes_per_stored_nonce = sizeof(Value) + 4 * sizeof(u32);

// A hash spreads nonces evenly over the routes, so a list needs its share and 16 standard deviations more.
u32 list_capacity(u64 nonces, u32 routes) {
    return static_cast<u32>(std::min(nonces, nonces / routes + static_cast<u64>(8 * std::sqrt(nonces))));
}

std::size_t passes_in(const Plan& plan) {
    std::size_t passes = 0;
    for (const Leg& leg : plan) passes += leg.passes.size();
    return passes;
}

}  // namespace

ChainSearch::ChainSearch(const Card& card, ChainOf chain_of, std::vector<PlanOptions> tunings)
    : card_(card), chain_of_(chain_of), tunings_(std::move(tunings)) {
    const u64 affordable = free_device_bytes() / 2 / workspaces_.size() / bytes_per_stored_nonce;
    stored_nonces_ = std::min(most_stored_nonces, std::max(affordable, batch_alignment()));
    for (Workspace& workspace : workspaces_)
        workspace.team_tickets =
            allocate<u32>(std::size_t{card.multiprocessors} * most_teams_per_multiprocessor);
}

void ChainSearch::load(const Header& header) {
    const Chain chain = chain_of_(header);
    if (chain == chain_) return;
    chain_.reset();  // until all has fitted
    if (tunings_.empty()) tunings_ = plan_tunings(chain, card_.shared_bytes);
    plans_.clear();
    for (const PlanOptions& options : tunings_)
        make_room_for(plans_.emplace_back(plan_chain(chain, card_.shared_bytes, options)));
    chain_ = chain;
}

void ChainSearch::make_room_for(const Plan& plan) {
    for (const Leg& leg : plan) {
        for (const PlannedPass& pass : leg.passes) {
            if (!kernels_.contains(pass.kernel)) kernels_.emplace(pass.kernel, pass.kernel->load(card_));
        }
    }
    counters_.grow_to(plan.size() * Step::max_routes + passes_in(plan));
    const std::size_t most_places =
        std::size_t{Step::max_routes} * list_capacity(stored_nonces_, Step::max_routes);
    for (Workspace& workspace : workspaces_) {
        if (passes_in(plan) > 1 && !workspace.values) workspace.values = allocate<Value>(stored_nonces_);
        for (DeviceMemory<u32>& places : workspace.places) {
            if (plan.size() > 1 && !places) places = allocate<u32>(most_places);
        }
    }
}

u64 ChainSearch::max_batch() const { return passes_in(plan()) > 1 ? stored_nonces_ : most_nonces; }

std::vector<std::string> ChainSearch::tunings() const {
    std::vector<std::string> names(plans_.size());
    std::ranges::transform(plans_, names.begin(), [](const Plan& one) { return name_of(one); });
    return names;
}

void ChainSearch::prepare(const Puzzle& puzzle, unsigned tuning) {
    tuning_ = tuning;
    const HeaderWords words = HeaderWords::of(puzzle.header);
    const PlannedPass& first = plan().front().passes.front();
    header_ = {words, kernels_.at(first.kernel)->midstate(first.programs[0].operations[0], words)};
    for (const auto& [kind, kernel] : kernels_) kernel->prepare(puzzle);
}

RouteLists ChainSearch::lists_of(std::size_t leg, const Batch& batch, Counter* counters) const {
    if (leg == plan().size()) return {};
    return {.routes = plan()[leg].routes,
            .first_bit = plan()[leg].first_bit,
            .capacity = list_capacity(batch.goal.count, plan()[leg].routes),
            .places = workspaces_[batch.slot].places[leg % 2].get(),
            .sizes = counters + leg * Step::max_routes};
}

void ChainSearch::start(const Batch& batch, const std::function<void()>& after_pass) {
    launch_passes(batch, workspaces_[batch.slot].values.get(), LegEnd::compare, after_pass);
}

void ChainSearch::launch_passes(const Batch& batch, Value* values, LegEnd last,
                                const std::function<void()>& after_pass) {
    Counter* const counters = counters_.reset_for(batch);
    Pass pass{.goal = batch.goal,
              .header = header_,
              .values = values,
              .slot = batch.slot,
              .tickets = counters + plan().size() * Step::max_routes,
              .team_tickets = workspaces_[batch.slot].team_tickets.get()};
    for (std::size_t leg = 0; leg < plan().size(); ++leg) {
        pass.lists = lists_of(leg, batch, counters);
        pass.next_lists = lists_of(leg + 1, batch, counters);
        pass.leg_end = leg + 1 < plan().size() ? LegEnd::sort : last;
        for (const PlannedPass& planned : plan()[leg].passes) {
            pass.programs = planned.programs;
            pass.shift_changes = planned.shift_changes;
            kernels_.at(planned.kernel)->start(pass, batch.stream);
            ++pass.tickets;
            after_pass();
        }
    }
}

std::vector<Digest> ChainSearch::digests(NonceRange nonces) {
    const u64 batch_size = std::min({nonces.size(), stored_nonces_, most_stored_nonces / 8});
    const DeviceMemory<Value> values = allocate<Value>(batch_size);
    const DeviceMemory<Findings> findings = allocate<Findings>();
    std::vector<Digest> digests;
    while (!nonces.empty()) {
        const NonceRange batch = nonces.take(batch_size);
        // The default stream, so that the copy waits for the kernels.
        launch_passes({Goal::of(batch, {}, findings.get()), nullptr, 0}, values.get(), LegEnd::keep, [] {});
        std::vector<std::array<Digest, 2>> outputs(batch.size());
        check(
            cudaMemcpy(outputs.data(), values.get(), outputs.size() * sizeof(Value), cudaMemcpyDeviceToHost),
            "cudaMemcpy");
        for (const std::array<Digest, 2>& halves : outputs) digests.push_back(halves[0]);
    }
    return digests;
}

}  // namespace lodeminer::cuda
