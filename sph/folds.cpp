#include <algorithm>
#include <functional>

#include "sph/sph.hpp"

namespace lodeminer::sph {
namespace {

Hash256 fold(Bytes64 input, std::size_t offset) {
    Hash256 folded{};
    std::ranges::transform(input.first(32), input.subspan(offset), folded.begin(),
                           std::bit_xor<std::uint8_t>{});
    return folded;
}

}  // namespace

Hash256 fold16(Bytes64 input) { return fold(input, 16); }
Hash256 fold32(Bytes64 input) { return fold(input, 32); }

Hash256 reverse(Bytes64 input) {
    Hash256 reversed{};
    std::ranges::reverse_copy(input.first(32), reversed.begin());
    return reversed;
}

}  // namespace lodeminer::sph
