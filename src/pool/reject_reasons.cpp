#include "pool/reject_reasons.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

bool mentions(std::string_view reason, std::initializer_list<std::string_view> phrases) {
    const std::string words = lower_case(reason);
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return words.contains(phrase); });
}

}  // namespace

bool means_stale(std::string_view reason) {
    return mentions(reason, {"stale", "job", "expired", "inconclusive", "prevblk"}) &&
           !means_low_difficulty(reason);
}

bool means_duplicate(std::string_view reason) { return mentions(reason, {"duplicate"}); }

bool means_low_difficulty(std::string_view reason) {
    return mentions(reason,
                    {"low diff", "low-diff", "too low", "above target", "high-hash", "invalid share"});
}

std::string without_figure(std::string_view reason) {
    const std::string_view words = trimmed(reason.substr(0, reason.find_first_of("0123456789(")));
    return std::string{words.empty() ? reason : words};
}

}  // namespace lodeminer::pool
