// Whirlpool of the header, with the second half of the hash folded onto the first.

#include "algos/common/family.hpp"

namespace lodeminer {
namespace {

using namespace stages;

constexpr Chain whirlpoolx2{whirlpool, fold32};

ScanResult scanhash_whirlpoolx2(Scanner& scanner, const ScanRequest& request) {
    return scanner.scan(request, {.dedicated = cuda::whirlpoolx2_search}, sph_check<whirlpoolx2>);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "whirlpoolx2",
     .coins = "CapStash",
     .scanhash = scanhash_whirlpoolx2,
     .check = sph_check<whirlpoolx2>,
     .conventions = pools(),
     .known_answer = {"0298076c22cca317358242aa09ec03c6ec1c2604b409a82807348929c49053c332a9bee34a5b4ff5"
                      "07268e02cb2f787f85fc306c4c4a96a24080a45a5149f7792970ad4010671a75b9c5ebc007a41294",
                      "834527b4c7588436dc6b832b37aab9d6aefd2bc22d8f1eac483521f33969ee81"}},
});

}  // namespace

constinit const Family whirlpoolx2_family{entries};

}  // namespace lodeminer
