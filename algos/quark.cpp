// Quark and JHA, in which a bit of the value so far chooses between two hashes.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain quark{blake512,   bmw512,   if_bit(3, {groestl512}, {skein512}),
                      groestl512, jh512,    if_bit(3, {blake512}, {bmw512}),
                      keccak512,  skein512, if_bit(3, {keccak512}, {jh512})};
constexpr Step jha_first = if_bit(0, {groestl512}, {skein512});
constexpr Step jha_second = if_bit(0, {blake512}, {jh512});
constexpr Chain jha{keccak512, jha_first, jha_second, jha_first, jha_second, jha_first, jha_second};

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "quark",
     .aliases = {"quarkcoin"},
     .coins = "Quark, which may no longer run; PIVX has left it",
     .scanhash = scanhash_chain<quark>,
     .check = sph_check<quark>,
     .conventions = pools(),
     .known_answer = {"0200000066563d165f3ffda081827d85e082d1e7ca0cc2b401802bcaa9cd184e58e6099d88cfc456"
                      "8eccf513e9a769b3e415e9125da297ad2e67295abf1b63266c86ef1eb8c26d637a3e751abdb30622",
                      "1af169a9862edd84257912c775bf4284cf2954a892418f14030c846e81a6a4b5"}},
    {.name = "jha",
     .aliases = {"jackpot", "jackpotcoin"},
     .coins = "JackpotCoin, last heard of in 2014",
     .scanhash = scanhash_chain<jha>,
     .check = sph_check<jha>,
     .conventions = pools({.difficulty_factor = 65536}),
     .known_answer = {"02000000737a278c48484886eeda601a559b184b43893f1727c446c882a7b067c5a5e63e0ff50583"
                      "95fcbde76966143d02721e898ed4706b1b5f8abad2c31495428574a1d03540614872321dcccbcea6",
                      "09afbeaf99fb9e5081f39c2eff28673e6c303e3c7c33ec61fefaf852f92b905b"}},
});

}  // namespace

constinit const Family quark_family{entries};

}  // namespace lodeminer
