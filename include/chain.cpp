#include "lodeminer/chain.hpp"

#include <stdexcept>

#include "lodeminer/puzzle.hpp"

namespace lodeminer {

std::string_view name_of(Stage stage) {
    using enum Stage;
    switch (stage) {
        case blake512: return "blake512";
        case bmw512: return "bmw512";
        case cubehash512: return "cubehash512";
        case echo512: return "echo512";
        case fugue512: return "fugue512";
        case groestl512: return "groestl512";
        case jh512: return "jh512";
        case keccak256: return "keccak256";
        case keccak512: return "keccak512";
        case lyra2: return "lyra2";
        case sha256: return "sha256";
        case skein512: return "skein512";
        case streebog256: return "streebog256";
        case streebog512: return "streebog512";
        case whirlpool: return "whirlpool";
        case whirlpool_t: return "whirlpool_t";
        case fold16: return "fold16";
        case fold32: return "fold32";
        case reverse: return "reverse";
        case zr5_seal: return "zr5_seal";
    }
    throw std::logic_error("unnamed stage");
}

bool seals_header(const Chain& chain) {
    return std::ranges::any_of(chain, [](const Step& step) { return step.routes[0][0] == Stage::zr5_seal; });
}

Header first_hashed(const Chain& chain, const Header& header) {
    return seals_header(chain) ? header.with_version(header.version() & ~proof_of_knowledge_field) : header;
}

}  // namespace lodeminer
