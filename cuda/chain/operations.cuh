#pragma once

#include "cuda/chain/pass.hpp"
#include "cuda/hashes/hash.cuh"

// The forms in which a fused kernel can hold a hash.
namespace lodeminer::cuda {

struct NoTable {
    static constexpr u32 bytes = 0;
    DEVICE static void fill(SharedAddress /*address*/) {}
};

template <class Hash>
struct TableOf {
    using Table = NoTable;
};

template <class Hash>
    requires requires { typename Hash::Table; }
struct TableOf<Hash> {
    using Table = typename Hash::Table;
};

template <class Hash, Input Reads = Input::value>
struct Run : TableOf<Hash> {
    static constexpr Operation operation{plain_kernel<Hash>, Reads};
    static constexpr bool resumes =
        Reads == Input::header && requires(HeaderWords header) { Hash::midstate(header); };

    static Midstate midstate(const HeaderWords& header) {
        if constexpr (resumes) {
            return Hash::midstate(header);
        } else {
            return {};
        }
    }

    // `table` is the address of the hash's table, if it has one.
    DEVICE static Value run(const Value& value, const Pass& pass, u32 nonce, auto... table) {
        if constexpr (resumes) {
            return Hash::resume(pass.header, nonce, table...);
        } else if constexpr (Reads == Input::value) {
            return Hash::hash(value, table...);
        } else if constexpr (Reads == Input::short_value) {
            Words<8> front;
            unrolled<8>([&](auto i) { front[i] = value[i]; });
            return Hash::hash(front, table...);
        } else {
            static_assert(Reads == Input::header);
            Words<20> header = pass.header.with_nonce(nonce);
            // Or the compiler does the part that the nonce misses ahead of the kernel's loop, and spills the
            // results.
            unrolled<20>([&](auto i) { pin(header[i]); });
            return Hash::hash(header, table...);
        }
    }
};

template <class Hash>
using RunOnHeader = Run<Hash, Input::header>;

}  // namespace lodeminer::cuda
