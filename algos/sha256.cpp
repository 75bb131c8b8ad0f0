// SHA-256, two or three times.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain sha256d{sha256, sha256};
constexpr Chain sha256t{sha256, sha256, sha256};

ScanResult scanhash_sha256d(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::sha256d_search}, sph_check<sha256d>);
}

ScanResult scanhash_sha256t(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::sha256t_search}, sph_check<sha256t>);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "sha256d",
     .aliases = {"sha256", "bitcoin"},
     .coins = "Bitcoin and many more; ruled by ASICs, so a GPU earns nothing",
     .scanhash = scanhash_sha256d,
     .check = sph_check<sha256d>,
     .conventions = pools({.on_node = {{"sha256d", 0x0200}}}),
     .known_answer = {"02000000f6722035adcbc61fe7c8d878657ee116744b833b49f93fc039df07e67b4a456a10bacfcc"
                      "1fc22025408c3258b1450315fcdaebd4325551194c0634029bc438bed9225f5e1f86551cf36979a1",
                      "58d09db75c598d6013c1e79bec4736623329e7aecfa135974853d91efec1fba3"}},
    {.name = "sha256t",
     .coins = "OneCoin (OC Protocol), last heard of in 2017",
     .scanhash = scanhash_sha256t,
     .check = sph_check<sha256t>,
     .conventions = pools(),
     .known_answer = {"0200000038d4b5dcb6faedc41905090b0263691e5de14d90b9a7e191e2a97515897fa32459521152"
                      "ab6573df2a9b27f6a2970feb88293bbfff5f843b1188d669e355cb499b3ffc54fed82d1da244e5aa",
                      "d345c8c702037e3adbd8a2302e67e14568edc60170ba49d980eb5aa95dd7e0ca"}},
});

}  // namespace

constinit const Family sha256_family{entries};

}  // namespace lodeminer
