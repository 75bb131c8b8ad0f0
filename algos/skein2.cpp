// Skein-512, twice.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain skein2{skein512, skein512};

ScanResult scanhash_skein2(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::skein2_search}, sph_check<skein2>);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "skein2",
     .aliases = {"woodcoin"},
     .coins = "Woodcoin",
     .scanhash = scanhash_skein2,
     .check = sph_check<skein2>,
     .conventions = pools(),
     .known_answer = {"000000207180a44a302423aa25ab41eb330173f3e409d660833c2cb038099723b870d8a0163fca11"
                      "d792f73a5460193c9204fbab7868ac4a9bb8517ba536247503c34123f6a2b960a62c451c611a2226",
                      "90f7de1182307012c23ddf41e1e1ec2aae9529c1d4228c6730cfbae24aeae14c"}},
});

}  // namespace

constinit const Family skein2_family{entries};

}  // namespace lodeminer
