#pragma once

#include "lodeminer/digest.hpp"

// The hashes from which coins build a merkle root.
namespace lodeminer {

Digest sha256_once(ByteView bytes);
Digest sha256_twice(ByteView bytes);
Digest sha256_parent(const Digest& left, const Digest& right);

Digest streebog_twice(ByteView bytes);
// Hashes the left child twice over and ignores the right one. On GOSTcoin that is consensus.
Digest gostcoin_parent(const Digest& left, const Digest& right);

}  // namespace lodeminer
