#pragma once

#include "cuda/chain/fused_kernel.cuh"

// Every stage has a kernel that holds it alone, in all its forms. So any chain runs, and groups only make it
// faster. The build compiles one for each line of cuda/hashes/stages.cmake.
namespace lodeminer::cuda {

template <class Hash>
struct Plain : Group<Run<Hash>, Run<Hash, Input::short_value>, RunOnHeader<Hash>> {};

template <std::derived_from<OnValueOnly> Hash>
struct Plain<Hash> : Group<Run<Hash>> {};

template <class Hash>
const KernelKind& plain_kernel() {
    if constexpr (requires { Hash::own_kernel; }) {
        return Hash::own_kernel;
    } else {
        static constexpr KernelKind kind = kind_of<Plain<Hash>>("plain");
        static_assert(kind.shared_bytes <= least_shared_bytes, "the table must fit every card");
        return kind;
    }
}

}  // namespace lodeminer::cuda
