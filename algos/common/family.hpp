#pragma once

#include "algos/common/algorithm.hpp"
#include "algos/common/reference.hpp"
#include "algos/families.hpp"
#include "algos/stages.hpp"
#include "cuda/searches/searches.hpp"

// What the files in algos/ are written with.
namespace lodeminer {

// The entry point of a chain that has no kernel or rule of its own.
template <const auto& Hashes>
ScanResult scanhash_chain(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.chain = chain_of<Hashes>}, sph_check<Hashes>);
}

inline Digest sha256_once(ByteView bytes) { return {sph::sha256(bytes)}; }
inline Digest sha256_twice(ByteView bytes) { return {sph::sha256(sph::sha256(bytes))}; }

template <Digest (*Hash)(ByteView)>
Digest hash_of_both(const Digest& left, const Digest& right) {
    Bytes both{left.bytes.begin(), left.bytes.end()};
    append(both, right.bytes);
    return Hash(both);
}

// Bitcoin's merkle hashes, unless others are named.
constexpr Conventions pools(Conventions given = {}, Digest (*coinbase_hash)(ByteView) = sha256_twice,
                            Digest (*merkle_parent)(const Digest&,
                                                    const Digest&) = hash_of_both<sha256_twice>) {
    given.coinbase_hash = coinbase_hash;
    given.merkle_parent = merkle_parent;
    return given;
}

}  // namespace lodeminer
