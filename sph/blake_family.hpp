// What BLAKE-512 and the BLAKE2b round inside Lyra2 have in common.
#pragma once

#include "sph/words.hpp"

namespace lodeminer::sph {

constexpr Words64<8> sha512_initial_value{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

// The four state words that one call of G works on.
struct Quarter {
    std::size_t a, b, c, d;
};

// A round: the columns of the 4 by 4 state, then its diagonals.
constexpr std::array<Quarter, 8> quarters{{{0, 4, 8, 12},
                                           {1, 5, 9, 13},
                                           {2, 6, 10, 14},
                                           {3, 7, 11, 15},
                                           {0, 5, 10, 15},
                                           {1, 6, 11, 12},
                                           {2, 7, 8, 13},
                                           {3, 4, 9, 14}}};

template <int FirstRotation, int SecondRotation>
inline void half_g(Words64<16>& state, Quarter at, std::uint64_t input = 0) {
    state[at.a] += state[at.b] + input;
    state[at.d] = std::rotr(state[at.d] ^ state[at.a], FirstRotation);
    state[at.c] += state[at.d];
    state[at.b] = std::rotr(state[at.b] ^ state[at.c], SecondRotation);
}

}  // namespace lodeminer::sph
