#pragma once

#include "cuda/hashes/hash.cuh"

// The steps that some chains take after their last hash.
namespace lodeminer::cuda {

template <int Offset>
struct Fold : OnValueOnly {
    DEVICE static Value hash(const Value& value) {
        Value folded{};
        unrolled<8>([&](auto i) { folded[i] = value[i] ^ value[i + Offset / 4]; });
        return folded;
    }
};

struct Fold16 : Fold<16> {};
struct Fold32 : Fold<32> {};

struct Reverse : OnValueOnly {
    DEVICE static Value hash(const Value& value) {
        Value reversed{};
        unrolled<8>([&](auto i) { reversed[i] = swap_bytes(value[7 - i]); });
        return reversed;
    }
};

}  // namespace lodeminer::cuda
