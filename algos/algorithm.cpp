#include "algos/algorithm.hpp"

#include <algorithm>
#include <cctype>

#include "algos/reference.hpp"

namespace lodeminer {

Solution Algorithm::hash(const Header& header, const Transactions* transactions) const {
    require_hashable(chain, header, transactions);
    return evaluate(chain, header, transactions);
}

std::string plain_name(std::string_view name) {
    std::string plain;
    for (const unsigned char letter : name) {
        if (letter != '-' && letter != '_' && letter != ' ') plain += static_cast<char>(std::tolower(letter));
    }
    return plain;
}

const Algorithm* find_algorithm(std::string_view name) {
    const auto matches = [plain = plain_name(name)](std::string_view known) {
        return plain_name(known) == plain;
    };
    for (const Algorithm& algorithm : algorithms()) {
        if (matches(algorithm.name) || std::ranges::any_of(algorithm.aliases, matches)) return &algorithm;
    }
    return nullptr;
}

}  // namespace lodeminer
