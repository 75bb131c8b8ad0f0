#include <algorithm>
#include <array>

#include "algos/common/algorithm.hpp"

namespace lodeminer {

bool is_known_elsewhere(std::string_view name) {
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "allium", "anime", "argon2d", "autolykos2", "bastion", "bcd", "beamhash", "bitcore", "blake",
        "blake2b", "blake2s", "blake3", "blakecoin", "bmw", "bmw512", "c11", "cryptolight", "cryptonight",
        "cryptonightlight", "cryptonightlite", "curvehash", "daggerhashimoto", "decred", "deep", "doom",
        "equi", "equihash", "etchash", "ethash", "evrprogpow", "exosis", "firopow", "fishhash", "flax",
        "fresh", "fugue256", "ghostrider", "graft", "heavy", "heavyhash", "hex", "hmq17", "hmq1725",
        "hshare", "hsr", "kawpow", "kheavyhash", "lbry", "luffa", "lyra2", "lyra2re", "lyra2re2",
        "lyra2rev2", "lyra2rev3", "lyra2v2", "lyra2v3", "lyra2z", "megabtx", "megamec", "meowpow", "meraki",
        "minotaurx", "mjollnir", "monero", "mtp", "neoscrypt", "nexapow", "octopus", "penta", "pentablake",
        "phi5", "polytimos", "progpow", "qubit", "randomx", "s3", "scrypt", "scryptjane", "sha256csm",
        "sha256dt", "sha256q", "sha3", "sha3d", "sha3t", "sha512256d", "sia", "sib", "skydoge", "sonoa",
        "stellite", "thorsriddle", "timetravel", "timetravel10", "vanilla", "veltor", "verthash",
        "verushash", "wildkeccak", "x11", "x11evo", "x12", "x13", "x14", "x15", "x16r", "x16rt", "x16rv2",
        "x16s", "x17", "x21s", "x22i", "x25x", "xevan", "yescrypt", "yespower", "zhash"});
    // clang-format on
    return std::ranges::contains(names, plain_name(name));
}

}  // namespace lodeminer
