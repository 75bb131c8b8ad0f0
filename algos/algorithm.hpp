#pragma once

#include <span>
#include <string_view>

#include "algos/scanner.hpp"
#include "lodeminer/chain.hpp"
#include "lodeminer/conventions.hpp"

namespace lodeminer {

using ScanHash = ScanResult (*)(Scanner&, const ScanRequest&);

ScanResult scanhash_skeincoin(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_whirlx(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_zr5(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_phi(Scanner& scanner, const ScanRequest& request);
ScanResult scanhash_phi2(Scanner& scanner, const ScanRequest& request);

// A header and its digest from outside this project. The GPU and sph would agree on a wrongly ordered chain.
struct KnownAnswer {
    std::string_view header;  // hex, as on the chain
    std::string_view digest;  // hex, as explorers print it
};

// All that the miner knows of an algorithm.
struct Algorithm {
    std::string_view name;
    SmallList<std::string_view, 4> aliases = {};
    std::string_view coins;  // one line for --list-algos, with the chains' state
    const Chain& chain;
    ScanHash scanhash;
    Conventions conventions;
    KnownAnswer known_answer;

    // The CPU's answer for the header's own nonce. Throws std::invalid_argument for a header of the wrong
    // size, or one that needs transactions and has none.
    Solution hash(const Header& header, const Transactions* transactions = nullptr) const;
};

std::span<const Algorithm> algorithms();

// In lower case, and without the hyphens, underscores and blanks on which pools disagree.
std::string plain_name(std::string_view name);

// By name or alias, in any spelling of the same plain name. Null if there is none.
const Algorithm* find_algorithm(std::string_view name);

// The plain names of algorithms that other miners have and we lack.
std::span<const std::string_view> unsupported_algorithms();

}  // namespace lodeminer
