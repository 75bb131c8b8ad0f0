// Streebog-512, then Streebog-256. GOSTcoin builds its merkle tree with the same pair.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain gostd{streebog512, streebog256, reverse};

Digest streebog_twice(ByteView bytes) { return {sph::streebog256(sph::streebog512(bytes))}; }

// Hashes the left child twice over and ignores the right one. On GOSTcoin that is consensus.
Digest gostcoin_parent(const Digest& left, const Digest& /*right*/) {
    return hash_of_both<streebog_twice>(left, left);
}

constexpr KnownAnswer gostd_answer{
    "04000000212aa4d495af73599c7bad07ab1220f97ee68a801c7d67444caf9417abbe56ecb348fb44"
    "7dbc794a17d6ee9423029a847fc31885f3073fd4dd8e093a3932a8ab69b72b6bc88c6d1e65d8951d",
    "5f0e2b781bfc77891bf1cfd0a4d06805acb20bad395f2589f899252e09275c5c"};

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "gostd",
     .aliases = {"gost"},
     .coins = "Pools with Bitcoin's merkle rule; GOSTcoin itself needs gostcoin",
     .scanhash = scanhash_chain<gostd>,
     .check = sph_check<gostd>,
     .conventions = pools(),
     .known_answer = gostd_answer},
    {.name = "gostcoin",
     .coins = "GOSTcoin",
     .scanhash = scanhash_chain<gostd>,
     .check = sph_check<gostd>,
     .conventions = pools({}, streebog_twice, gostcoin_parent),
     .known_answer = gostd_answer},
});

}  // namespace

constinit const Family gostd_family{entries};

}  // namespace lodeminer
