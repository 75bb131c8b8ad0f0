#pragma once

#include "lodeminer/chain.hpp"
#include "lodeminer/puzzle.hpp"

// Runs a chain with sph.
namespace lodeminer {

StageOutput sph_output(const Chain& chain, const Header& header);
Digest sph_digest(const Chain& chain, const Header& header);

// Throws std::invalid_argument unless the header has 80 bytes.
void require_plain(const Header& header);

// The Check of an algorithm that is a chain on an 80-byte header. `Hashes` is as in chain_of.
template <const auto& Hashes>
Solution sph_check(const Header& header, const Transactions* /*transactions*/) {
    require_plain(header);
    if constexpr (std::is_invocable_v<decltype(Hashes), Header>) {
        return {header, sph_digest(Hashes(header), header)};
    } else {
        return {header, sph_digest(Hashes, header)};
    }
}

}  // namespace lodeminer
