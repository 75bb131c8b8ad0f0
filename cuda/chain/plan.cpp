#include "cuda/chain/plan.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

namespace lodeminer::cuda {
namespace {

// What is left of a route; nothing once it has ended its leg.
using Remainder = std::optional<std::vector<Operation>>;

Input output_of(Stage stage) {
    using enum Stage;
    switch (stage) {
        case keccak256:
        case sha256:
        case streebog256:
        case fold16:
        case fold32:
        case reverse: return Input::short_value;
        case zr5_seal: return Input::sealed_header;
        default: return Input::value;
    }
}

// The steps' stages on each route. `input` goes in as what the first of them reads, and comes out as what the
// last one leaves.
std::vector<Remainder> routes_through(std::span<const Step> steps, Input& input) {
    const Input first_input = input;
    std::vector<Remainder> routes(steps.front().routes.size(), std::vector<Operation>{});
    for (std::size_t route = 0; route < routes.size(); ++route) {
        input = first_input;
        for (const Step& step : steps) {
            for (const Stage stage : step.routes[step.is_choice() ? route : 0]) {
                routes[route]->push_back({stage, input});
                input = output_of(stage);
            }
        }
    }
    return routes;
}

PlannedPass pass_with(const KernelKind& kernel, const std::vector<Remainder>& routes, unsigned most_fused) {
    PlannedPass pass{&kernel};
    for (const Remainder& route : routes) {
        Program program;
        if (route && (kernel.routes || routes.size() == 1)) {
            for (const Operation& operation : *route) {
                if (program.operations.size() == most_fused ||
                    !std::ranges::contains(kernel.operations, operation))
                    break;
                program.operations.push_back(operation);
            }
            program.ends_leg = kernel.routes && program.operations.size() == route->size();
        }
        pass.programs.push_back(program);
    }
    return pass;
}

unsigned progress_of(const PlannedPass& pass) {
    unsigned progress = 0;
    for (const Program& program : pass.programs)
        progress += program.operations.size() + (program.ends_leg ? 1 : 0);
    return progress;
}

std::vector<PlannedPass> plan_passes(std::vector<Remainder> routes, u32 shared_bytes, unsigned most_fused) {
    std::vector<PlannedPass> passes;
    for (auto unfinished = routes.begin(); unfinished != routes.end();
         unfinished = std::ranges::find_if(routes, &Remainder::has_value)) {
        PlannedPass best;
        for (const KernelKind* kernel : kernel_kinds()) {
            const PlannedPass pass = pass_with(*kernel, routes, most_fused);
            if (kernel->shared_bytes <= shared_bytes && progress_of(pass) > progress_of(best)) best = pass;
        }
        if (best.kernel == nullptr) {
            throw std::logic_error("no kernel runs " + std::string{name_of((*unfinished)->front().stage)} +
                                   " on this input");
        }
        for (std::size_t i = 0; i < routes.size(); ++i) {
            const Program& program = best.programs[i];
            if (program.ends_leg) routes[i].reset();
            if (routes[i])
                routes[i]->erase(routes[i]->begin(), routes[i]->begin() + program.operations.size());
        }
        passes.push_back(best);
    }
    return passes;
}

}  // namespace

Plan plan_chain(const Chain& chain, u32 shared_bytes, unsigned most_fused) {
    Plan plan;
    Input input = Input::header;
    for (const Step* first = chain.begin(); first != chain.end();) {
        const Step* next =
            std::find_if(first + 1, chain.end(), [](const Step& step) { return step.is_choice(); });
        plan.push_back({first->routes.size(), first->shift,
                        plan_passes(routes_through({first, next}, input), shared_bytes, most_fused)});
        first = next;
    }
    return plan;
}

}  // namespace lodeminer::cuda
