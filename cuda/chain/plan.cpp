#include "cuda/chain/plan.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

namespace lodeminer::cuda {
namespace {

// What is left of a route; nothing once it has ended its leg.
using Remainder = std::optional<std::vector<Operation>>;

// The steps' stages on each route. `input` goes in as what the first of them reads, and comes out as what the
// last one leaves.
std::vector<Remainder> routes_through(std::span<const Step> steps, Input& input) {
    const Input first_input = input;
    std::vector<Remainder> routes(steps.front().routes(), std::vector<Operation>{});
    for (unsigned route = 0; route < routes.size(); ++route) {
        input = first_input;
        for (const Step& step : steps) {
            for (const Stage& stage : step.route(step.is_choice() ? route : 0)) {
                routes[route]->push_back({stage.kernel, stage.takes_any_input ? input : Input::value});
                input = stage.output_bytes == 32 ? Input::short_value : Input::value;
            }
        }
    }
    return routes;
}

Program program_with(const KernelKind& kernel, const std::vector<Operation>& route, unsigned most_fused) {
    Program program;
    for (const Operation& operation : route | std::views::take(most_fused)) {
        const auto place =
            static_cast<u8>(std::ranges::find(kernel.operations, operation) - kernel.operations.begin());
        const bool out_of_order =
            kernel.core && !program.operations.empty() && place != program.operations.back() + 1;
        if (place == kernel.operations.size() || out_of_order) break;
        program.operations.push_back(place);
        program.reads_header |= operation.input == Input::header;
    }
    if (kernel.core && !std::ranges::contains(program.operations, *kernel.core)) return {};
    program.ends_leg = program.operations.size() == route.size();
    return program;
}

// Shifts change wherever a table hash follows another kind, or the other way round. They need a single route.
u32 shift_changes(const PlannedPass& pass) {
    if (pass.programs.size() > 1) return 0;
    const auto& operations = pass.programs[0].operations;
    const auto uses_table = [&](u32 i) {
        return pass.kernel->table_operations >> operations[i % operations.size()] & 1;
    };
    u32 changes = 0;
    for (u32 i = 0; i < operations.size(); ++i)
        changes |= (uses_table(i) ^ uses_table(i + operations.size() - 1)) << i;
    return changes;
}

unsigned progress_of(const PlannedPass& pass) {
    unsigned progress = 0;
    for (const Program& program : pass.programs)
        progress += program.operations.size() + (program.ends_leg ? 1 : 0);
    return progress;
}

// The stages' own kernels come first, and so win a tie with a group.
std::vector<const KernelKind*> kernels_for(const Chain& chain) {
    std::vector<const KernelKind*> kernels;
    for (const Step& step : chain) {
        for (const Stage& stage : step.listed | std::views::join) {
            if (!std::ranges::contains(kernels, &stage.kernel())) kernels.push_back(&stage.kernel());
        }
    }
    kernels.insert(kernels.end(), groups().begin(), groups().end());
    return kernels;
}

std::vector<PlannedPass> plan_passes(std::vector<Remainder> routes,
                                     const std::vector<const KernelKind*>& kernels,
                                     const PlanOptions& options) {
    std::vector<PlannedPass> passes;
    while (std::ranges::any_of(routes, &Remainder::has_value)) {
        PlannedPass best;
        for (const KernelKind* kernel : kernels) {
            PlannedPass pass{kernel};
            for (const Remainder& route : routes)
                pass.programs.push_back(route ? program_with(*kernel, *route, options.most_fused)
                                              : Program{});
            if (progress_of(pass) > progress_of(best)) best = pass;
        }
        if (best.kernel == nullptr)
            throw OutOfDeviceMemory("a kernel needs more shared memory than the card has");
        for (const auto& [route, program] : std::views::zip(routes, best.programs)) {
            if (program.ends_leg) route.reset();
            if (route) route->erase(route->begin(), route->begin() + program.operations.size());
        }
        if (options.shifts) best.shift_changes = shift_changes(best);
        passes.push_back(best);
    }
    return passes;
}

}  // namespace

Plan plan_chain(const Chain& chain, u32 shared_bytes, const PlanOptions& options) {
    std::vector<const KernelKind*> kernels = kernels_for(chain);
    std::erase_if(kernels, [&](const KernelKind* kernel) {
        return kernel == options.left_out || kernel->shared_bytes > shared_bytes;
    });
    Plan plan;
    Input input = Input::header;
    for (const Step* first = chain.begin(); first != chain.end();) {
        const Step* next = std::ranges::find_if(first + 1, chain.end(), &Step::is_choice);
        plan.push_back({first->routes(), first->first_bit,
                        plan_passes(routes_through({first, next}, input), kernels, options)});
        first = next;
    }
    return plan;
}

std::string name_of(const Plan& plan) {
    std::string name;
    for (const Leg& leg : plan) {
        for (const PlannedPass& pass : leg.passes) {
            name += name.empty() ? "" : " + ";
            name += pass.kernel->name;
            if (pass.shift_changes != 0) name += " in shifts";
        }
    }
    return name;
}

std::vector<PlanOptions> plan_tunings(const Chain& chain, u32 shared_bytes) {
    std::vector<const KernelKind*> left_out{nullptr};
    std::ranges::copy_if(groups(), std::back_inserter(left_out), &KernelKind::is_optional);
    std::vector<PlanOptions> tunings;
    std::vector<std::string> names;
    for (const KernelKind* group : left_out) {
        for (const bool shifts : {false, true}) {
            const PlanOptions options{shifts, group};
            std::string name = name_of(plan_chain(chain, shared_bytes, options));
            if (std::ranges::contains(names, name)) continue;
            names.push_back(std::move(name));
            tunings.push_back(options);
        }
    }
    return tunings;
}

}  // namespace lodeminer::cuda
