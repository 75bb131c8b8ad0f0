#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cuda/chain/program.hpp"
#include "cuda/runtime.hpp"

// Turns a chain into launches. A leg of a chain runs from one choice up to the next; between legs the nonces
// are sorted by route, so that each hash runs only on those that need it.
namespace lodeminer::cuda {

class ChainKernel;

// What the planner knows of a kernel, without loading it.
struct KernelKind {
    std::string_view name;
    std::span<const Operation> operations;
    u32 shared_bytes = 0;  // the least it runs with
    // It can sort or compare its results. Otherwise it only stores them, and another launch ends the leg.
    bool ends_legs = true;
    std::unique_ptr<ChainKernel> (*load)(const Card& card) = nullptr;
};

// The kernels that fuse several hashes, the leaner before the more general.
std::span<const KernelKind* const> groups();

struct PlannedPass {
    const KernelKind* kernel = nullptr;
    Programs programs;  // one for each route of the leg
};

struct Leg {
    u32 routes = 1;
    u32 first_bit = 0;  // as in Step
    std::vector<PlannedPass> passes;
};

using Plan = std::vector<Leg>;

// Gives each launch to the kernel that fuses the most of what is left, up to `most_fused` stages a route.
// Each stage brings a kernel that fits 64 KB, so every chain has a plan.
Plan plan_chain(const Chain& chain, u32 shared_bytes, unsigned most_fused = Program::max_operations);

}  // namespace lodeminer::cuda
