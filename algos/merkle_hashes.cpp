#include "algos/merkle_hashes.hpp"

#include "sph/sph.hpp"

namespace lodeminer {
namespace {

Bytes joined(const Digest& left, const Digest& right) {
    Bytes bytes{left.bytes.begin(), left.bytes.end()};
    append(bytes, right.bytes);
    return bytes;
}

}  // namespace

Digest sha256_once(ByteView bytes) { return {sph::sha256(bytes)}; }
Digest sha256_twice(ByteView bytes) { return {sph::sha256(sph::sha256(bytes))}; }
Digest sha256_parent(const Digest& left, const Digest& right) { return sha256_twice(joined(left, right)); }

Digest streebog_twice(ByteView bytes) { return {sph::streebog256(sph::streebog512(bytes))}; }
Digest gostcoin_parent(const Digest& left, const Digest& /*right*/) {
    return streebog_twice(joined(left, left));
}

}  // namespace lodeminer
