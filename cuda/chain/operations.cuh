#pragma once

#include "cuda/chain/pass.cuh"
#include "lodeminer/puzzle.hpp"

// The forms in which a fused kernel can hold a hash, and the small stages that are not hashes.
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
    static constexpr Operation operation{Hash::stage, Reads};
    static constexpr bool resumes =
        Reads == Input::header && requires(HeaderWords header) { Hash::midstate(header); };

    static void prepare(Stage first_stage, const HeaderWords& header, Midstate& midstate) {
        if constexpr (resumes) {
            if (first_stage == Hash::stage) midstate = Hash::midstate(header);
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

template <Stage Name, int Offset>
struct Fold {
    static constexpr Stage stage = Name;

    DEVICE static Value hash(const Value& value) {
        Value folded{};
        unrolled<8>([&](auto i) { folded[i] = value[i] ^ value[i + Offset / 4]; });
        return folded;
    }
};

using RunFold16 = Run<Fold<Stage::fold16, 16>>;
using RunFold32 = Run<Fold<Stage::fold32, 32>>;

struct Reverse {
    static constexpr Stage stage = Stage::reverse;

    DEVICE static Value hash(const Words<8>& value) {
        Value reversed{};
        unrolled<8>([&](auto i) { reversed[i] = swap_bytes(value[7 - i]); });
        return reversed;
    }
};

using RunReverse = Run<Reverse, Input::short_value>;

struct Zr5Seal {
    static constexpr Stage stage = Stage::zr5_seal;
};

// Leaves the finished version word, by ZiftrCOIN's rule.
struct RunZr5Seal : Run<Zr5Seal> {
    DEVICE static Value run(const Value& z, const Pass& pass, u32 /*nonce*/) {
        const u32 version = pass.header.words[0];
        u32 field = z[0];
        if ((version & proof_of_knowledge_flag) != 0) {
            const u32* bounds = pass.seal.transaction_offsets + z[0] % pass.seal.transaction_count;
            const u8* word = pass.seal.transaction_bytes + bounds[0] + z[1] % (bounds[1] - bounds[0] - 3);
            field = (u32{word[2]} << 16 | u32{word[3]} << 24) ^ z[2];
        }
        return {version | (field & proof_of_knowledge_field)};
    }
};

struct RunKeccakOnSealedHeader : Run<Keccak512, Input::sealed_header> {
    DEVICE static Value run(const Value& version, const Pass& pass, u32 nonce) {
        const SealedMidstate midstate = pass.seal.midstates[version[0] >> seal_shift];
        return Keccak512::finish(midstate.state, pass.header, nonce);
    }
};

}  // namespace lodeminer::cuda
