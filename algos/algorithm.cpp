#include "algos/algorithm.hpp"

#include <algorithm>
#include <cctype>

#include "algos/reference.hpp"

namespace lodeminer {

Solution Algorithm::hash(const Header& header, const Transactions* transactions) const {
    require_hashable(chain, header, transactions);
    return evaluate(chain, header, transactions);
}

const Algorithm* find_algorithm(std::string_view name) {
    const auto matches = [&](std::string_view known) {
        return std::ranges::equal(name, known, {}, [](unsigned char letter) { return std::tolower(letter); });
    };
    for (const Algorithm& algorithm : algorithms()) {
        if (matches(algorithm.name) || std::ranges::any_of(algorithm.aliases, matches)) return &algorithm;
    }
    return nullptr;
}

}  // namespace lodeminer
