#include "algos/common/algorithm.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "algos/families.hpp"

namespace lodeminer {

std::span<const Algorithm> algorithms() {
    static const std::vector<Algorithm> all = [] {
        std::vector<Algorithm> joined;
        for (const Family* family : families) joined.insert(joined.end(), family->begin(), family->end());
        return joined;
    }();
    return all;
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
