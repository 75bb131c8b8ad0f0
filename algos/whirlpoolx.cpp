// Whirlpool of the header, with bytes 16 to 47 of the hash folded onto its first 32.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain whirlpoolx{whirlpool, fold16};

}  // namespace

// The comparison needs two rows of the last round, and the first rounds come from tables made for the header.
ScanResult scanhash_whirlx(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::whirlpoolx_search}, sph_check<whirlpoolx>);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "whirlpoolx",
     .coins = "Vcash has left it; no chain is known to accept it",
     .scanhash = scanhash_whirlx,
     .check = sph_check<whirlpoolx>,
     .conventions = pools(),
     .known_answer = {"02000000fdf1126fb210f24ae9a0a82e1f643bdec7bc220dd291fdaf179c67591dd45b6c6ba70231"
                      "24c42782de3c701d609ef12e2182a3eac9db6b4d41307917ac6f262f342e9359388d061e1d341713",
                      "fbc2677e6e9893f9fcb76e2a01e10b26895907b19a6775327bee63f1b65f3328"}},
});

constinit const Family whirlpoolx_family{entries};

}  // namespace lodeminer
