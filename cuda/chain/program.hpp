#pragma once

#include "lodeminer/chain.hpp"

namespace lodeminer::cuda {

// What a stage reads. Each form of a hash is compiled on its own.
enum class Input : u8 {
    value,          // 64 bytes
    short_value,    // 32 bytes
    header,         // with the nonce filled in
    sealed_header,  // likewise, and the version taken from the value's first word
};

struct Operation {
    Stage stage;
    Input input;

    bool operator==(const Operation&) const = default;
};

// What one launch does for the nonces on one route.
struct Program {
    SmallList<Operation, 16> operations;
    // These are the last operations before the next choice, or of the chain.
    bool ends_leg = false;

    constexpr bool reads_value() const { return operations.empty() || operations[0].input != Input::header; }
    constexpr bool idle() const { return operations.empty() && !ends_leg; }
};

using Programs = SmallList<Program, Step::max_routes>;

}  // namespace lodeminer::cuda
