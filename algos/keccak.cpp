// Keccak-256 of the header.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain keccak{keccak256};

ScanResult scanhash_keccak(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::keccak_search}, sph_check<keccak>);
}

constexpr KnownAnswer keccak_answer{
    "02000000b9b99eb5d0f3bd739158f93c6f85ba51044beb2181d4c902e563019540bef697001f7ffa"
    "bb3fbb621fb38c3ed5c05cbe9ed23aa08358d823be30b19dcfac530e2670cd54d5a53f1ccfffa7db",
    "0739b63e6c010eb0cfb0115e7086b141c71d4ea275581328b8180b3bcd46e2ec"};

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "keccak",
     .aliases = {"maxcoin"},
     .coins = "Maxcoin, SmartCash; either may no longer run",
     .scanhash = scanhash_keccak,
     .check = sph_check<keccak>,
     .conventions = pools({.difficulty_factor = 128, .other_factors = {256}}, sha256_once),
     .known_answer = keccak_answer},
    {.name = "keccakc",
     .aliases = {"creativecoin"},
     .coins = "Creativecoin, which may no longer run",
     .scanhash = scanhash_keccak,
     .check = sph_check<keccak>,
     .conventions = pools({.difficulty_factor = 256}),
     .known_answer = keccak_answer},
});

}  // namespace

constinit const Family keccak_family{entries};

}  // namespace lodeminer
