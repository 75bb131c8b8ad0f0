#pragma once

#include "lodeminer/chain.hpp"

namespace lodeminer::cuda {

// The kernel that runs this hash on every input. It also stands for the hash, as in Stage::kernel.
template <class Hash>
const KernelKind& plain_kernel();

// What a stage reads. Each form of a hash is compiled on its own.
enum class Input : u8 {
    value,        // 64 bytes
    short_value,  // 32 bytes
    header,       // with the nonce filled in
};

struct Operation {
    const KernelKind& (*stage)();
    Input input;

    bool operator==(const Operation&) const = default;
};

// What one launch does for the nonces on one route.
struct Program {
    static constexpr unsigned max_operations = 16;

    SmallList<u8, max_operations> operations;  // places in the kernel's own list
    bool reads_header = false;
    // These are the last operations before the next choice, or of the chain.
    bool ends_leg = false;

    constexpr bool idle() const { return operations.empty() && !ends_leg; }
};

using Programs = SmallList<Program, Step::max_routes>;

}  // namespace lodeminer::cuda
