// The reference hashes: plain CPU code that follows each specification and shares nothing with the kernels,
// so that either checks the other. A hash takes a whole message, of any length. All may be called from
// any thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace lodeminer::sph {

using Hash256 = std::array<std::uint8_t, 32>;
using Hash512 = std::array<std::uint8_t, 64>;
using Message = std::span<const std::uint8_t>;
using Bytes64 = std::span<const std::uint8_t, 64>;

// Entries to the SHA-3 competition, each in the version that coins use.
Hash512 blake512(Message message);     // final round: 16 rounds, no salt
Hash512 bmw512(Message message);       // Blue Midnight Wish as revised for round 2
Hash512 cubehash512(Message message);  // CubeHash16/32, with 160 initial and 160 final rounds
Hash512 echo512(Message message);      // no salt
Hash512 fugue512(Message message);     // the original, not Fugue 2.0
Hash512 groestl512(Message message);   // final round, not Groestl-0
Hash512 jh512(Message message);        // final round: 42 rounds
Hash256 keccak256(Message message);    // the original padding, not that of SHA-3
Hash512 keccak512(Message message);
Hash512 skein512(Message message);  // Skein-512-512, version 1.3

// Throws std::runtime_error if OpenSSL cannot provide the hash.
Hash256 sha256(Message message);

// GOST R 34.11-2012, with message and result as big-endian numbers, the way RFC 6986 prints them. Most
// libraries reverse both.
Hash256 streebog256(Message message);
Hash512 streebog512(Message message);

Hash512 whirlpool(Message message);    // the final version, of 2003
Hash512 whirlpool_t(Message message);  // the version of 2001

// Lyra2 as Lyra2RE and PHI2 use it: the input is both password and salt, with time cost 1 and 8 by 8 cells.
Hash256 lyra2(std::span<const std::uint8_t, 32> input);
Hash512 lyra2_halves(Bytes64 input);  // each half on its own

// The steps that some chains take after their last hash.
Hash256 fold16(Bytes64 input);   // input[i] ^ input[i + 16]
Hash256 fold32(Bytes64 input);   // input[i] ^ input[i + 32]
Hash256 reverse(Bytes64 input);  // the first half, back to front

}  // namespace lodeminer::sph
