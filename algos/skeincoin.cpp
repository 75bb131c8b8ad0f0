// Skein-512 of the header, then SHA-256.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain skein{skein512, sha256};

}  // namespace

// So short a chain is worth a kernel of its own.
ScanResult scanhash_skeincoin(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::skeincoin_search}, sph_check<skein>);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "skein",
     .aliases = {"skeincoin"},
     .coins = "DigiByte, Auroracoin",
     .scanhash = scanhash_skeincoin,
     .check = sph_check<skein>,
     .conventions = pools({.on_node = {{"skein", 0x0600}}}),
     .known_answer = {"04000000dbdc43de20caa9a0cced335e8f5c547bfa2d5cf0272e925f9f104e1d6643de16d34229d6"
                      "fb47b9df02a2c31165e27127ecebc659b7fdf10abcb1806aa16cf4c080b92a64b7ae191e83f85708",
                      "deb6ebe7d3a9bb546ad61e936ef2686cc45330c41394965dfc86d6183b98b9e7"}},
});

constinit const Family skeincoin_family{entries};

}  // namespace lodeminer
