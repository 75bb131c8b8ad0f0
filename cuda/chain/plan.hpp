#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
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
    u32 shared_bytes = 0;      // the least it runs with
    u32 table_operations = 0;  // a bit for each operation that looks up tables
    // If it has one: it runs its operations only as they are listed, and never without this one.
    std::optional<u8> core = std::nullopt;
    // A group that loses on some cards, so that each tries the chain with it and without.
    bool is_optional = false;
    std::unique_ptr<ChainKernel> (*load)(const Card& card) = nullptr;
};

// The kernels that fuse several hashes, the leaner before the more general.
std::span<const KernelKind* const> groups();

struct PlannedPass {
    const KernelKind* kernel = nullptr;
    Programs programs;      // one for each route of the leg
    u32 shift_changes = 0;  // as in Pass
};

struct Leg {
    u32 routes = 1;
    u32 first_bit = 0;  // as in Step
    std::vector<PlannedPass> passes;
};

using Plan = std::vector<Leg>;

// The choices that the card has to make.
struct PlanOptions {
    bool shifts = false;
    const KernelKind* left_out = nullptr;           // a group
    unsigned most_fused = Program::max_operations;  // stages for a route in one launch
};

// Gives each launch to the kernel that fuses the most of what is left. Each stage brings a kernel that fits
// 64 KB, so every chain has a plan.
Plan plan_chain(const Chain& chain, u32 shared_bytes, const PlanOptions& options = {});

// Its kernels, such as "aes in shifts + plain".
std::string name_of(const Plan& plan);

// Those worth timing on a card. Each gives this chain another plan.
std::vector<PlanOptions> plan_tunings(const Chain& chain, u32 shared_bytes);

}  // namespace lodeminer::cuda
