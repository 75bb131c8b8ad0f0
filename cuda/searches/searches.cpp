#include "cuda/searches/searches.hpp"

#include <algorithm>
#include <array>

#include "cuda/searches/kernels.hpp"

namespace lodeminer::cuda {
namespace {

using enum Stage;

struct Dedicated {
    Chain chain;
    std::unique_ptr<Search> (*make)(const Card& card);
};

constexpr std::array searches{
    Dedicated{{whirlpool, fold16}, whirlpoolx_search},
    Dedicated{{whirlpool, fold32}, whirlpoolx2_search},
    Dedicated{{skein512, sha256}, skein_search},
    Dedicated{{skein512, skein512}, skein2_search},
    Dedicated{{keccak256}, keccak_search},
    Dedicated{{sha256, sha256}, sha256d_search},
    Dedicated{{sha256, sha256, sha256}, sha256t_search},
    Dedicated{{groestl512, groestl512}, groestl_search},
    Dedicated{{groestl512, sha256}, myriad_groestl_search},
};

}  // namespace

std::unique_ptr<Search> dedicated_search(const Chain& chain, const Card& card) {
    const auto* found = std::ranges::find(searches, chain, &Dedicated::chain);
    return found != searches.end() ? found->make(card) : nullptr;
}

}  // namespace lodeminer::cuda
