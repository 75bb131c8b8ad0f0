// Grøstl-512, then Grøstl-512 again or SHA-256.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain groestl{groestl512, groestl512};
constexpr Chain myr_gr{groestl512, sha256};

// The dedicated kernels need 96 KB of shared memory. A smaller card runs the chain.
ScanResult scanhash_groestl(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::groestl_search, .chain = chain_of<groestl>},
                        sph_check<groestl>);
}

ScanResult scanhash_myr_gr(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::myriad_groestl_search, .chain = chain_of<myr_gr>},
                        sph_check<myr_gr>);
}

constexpr KnownAnswer groestl_answer{
    "04000000b2f8998dc256148d8962b19f81feb40d3f7a762134f30ab444396f167f07e93df941c3db"
    "527ccec6c4f3fe6ac8b49d275fa30bb201dd693917c807d84b6f45ff208d4d58248e221a9a649284",
    "a27dfad7ec9304c04916d4b318b3570d8b018d7adbdf5921cecec4d9c1a989e5"};

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "groestl",
     .aliases = {"groestlcoin"},
     .coins = "Groestlcoin",
     .scanhash = scanhash_groestl,
     .check = sph_check<groestl>,
     .conventions = pools({.difficulty_factor = 256, .other_factors = {4096}}, sha256_once),
     .known_answer = groestl_answer},
    {.name = "dmd-gr",
     .aliases = {"diamond", "diamondgroestl"},
     .coins = "Pools that want groestl with Bitcoin's coinbase hash",
     .scanhash = scanhash_groestl,
     .check = sph_check<groestl>,
     .conventions = pools({.difficulty_factor = 256}),
     .known_answer = groestl_answer},
    {.name = "myr-gr",
     .aliases = {"myriad", "myriadgroestl", "myriadcoingroestl", "mgroestl"},
     .coins = "Myriad, Verge, Auroracoin; DigiByte has left it",
     .scanhash = scanhash_myr_gr,
     .check = sph_check<myr_gr>,
     .conventions = pools({.other_factors = {256, 4096}, .on_node = {{"groestl", 0x0400}}}),
     .known_answer = {"0200000099b4d9a9b07695c9846b886c1bbf276639289112eb821fd2325c16f5fcad7ba907e54791"
                      "82154ed78de14e4d5741c1d7b27a026fce711295ea27fdb85676f386e1554264ac1b481a3806b6d7",
                      "a68628414c3f1033d16962ee5479261df52a3fa465ebd27821d96adf2308474e"}},
});

}  // namespace

constinit const Family groestl_family{entries};

}  // namespace lodeminer
