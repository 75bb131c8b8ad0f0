// LUX's two hashes, PHI1612 and PHI2.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain phi{skein512, jh512, cubehash512, fugue512, streebog512, echo512};
constexpr Chain phi2{cubehash512, lyra2_halves, jh512, if_bit(0, {streebog512}, {echo512, echo512}),
                     skein512,    fold32};

// A header may go on with a state root and a UTXO root, to 144 bytes. CubeHash's kernels take either length.
Solution check_phi2(const Header& header, const Transactions* /*transactions*/) {
    return {header, sph_digest(phi2, header)};
}

}  // namespace

ScanResult scanhash_phi(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.chain = chain_of<phi>}, sph_check<phi>);
}

ScanResult scanhash_phi2(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.chain = chain_of<phi2>}, check_phi2);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "phi",
     .aliases = {"phi1612"},
     .coins = "LUX has left it; Folm and GlobalToken may no longer run",
     .scanhash = scanhash_phi,
     .check = sph_check<phi>,
     .conventions = pools(),
     .known_answer = {"020000002981f76ae7d6132f926fd2ea44ac2b04b37c916754cddec0d72846f03707a02793bcfb18"
                      "651c4d2d2ce4ff59a2ea13ea7af046e4fb687ecee49190ed37c9f5232e0c4061d4220f1b60b0f5f3",
                      "1c75d31283997d83ba27ffa84e570c9d5e48cac87886ab6819d9e8e382d4ccd4"}},
    {.name = "phi2",
     .coins = "LUX has left it; Argoneum, Gexan and GlobalToken may no longer run",
     .scanhash = scanhash_phi2,
     .check = check_phi2,
     .conventions = pools({.difficulty_factor = 256, .header_roots = true}),
     .known_answer = {"00000020bfc164db8931a8b8ce190f1dfee02d871e9f58aa8028192c42423c4411e72c9c24785408"
                      "33d7ee571c9d6dfbcb075d73916329ec5f8e72cfb9ff57d006b863aed7e7735ef44c061ce72cc33b",
                      "a5a01cdc4f6c816c5919efb9f68552cef1a24ce103347bd2631030dd18cc871f"}},
});

constinit const Family phi_family{entries};

}  // namespace lodeminer
