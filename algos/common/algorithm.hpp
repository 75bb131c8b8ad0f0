#pragma once

#include <span>
#include <string_view>

#include "algos/common/scanner.hpp"
#include "lodeminer/conventions.hpp"

namespace lodeminer {

using ScanHash = ScanResult (*)(Scanner&, const ScanRequest&);

// A header and its digest from outside this project, as tests/data/README.md tells. The GPU and sph would
// agree on a wrongly ordered chain.
struct KnownAnswer {
    std::string_view header;  // hex, as on the chain
    std::string_view digest;  // hex, as explorers print it
};

// All that the miner knows of an algorithm.
struct Algorithm {
    std::string_view name;
    SmallList<std::string_view, 4> aliases = {};
    std::string_view coins;  // one line for --list-algos, with the chains' state
    ScanHash scanhash;
    Check check;  // the one that `scanhash` uses
    Conventions conventions;
    KnownAnswer known_answer;

    Solution hash(const Header& header, const Transactions* transactions = nullptr) const {
        return check(header, transactions);
    }
};

std::span<const Algorithm> algorithms();

// In lower case, and without the hyphens, underscores and blanks on which pools disagree.
std::string plain_name(std::string_view name);

// By name or alias, in any spelling of the same plain name. Null if there is none.
const Algorithm* find_algorithm(std::string_view name);

// Whether other miners have an algorithm of this name, which then is no misspelling.
bool is_known_elsewhere(std::string_view name);

}  // namespace lodeminer
