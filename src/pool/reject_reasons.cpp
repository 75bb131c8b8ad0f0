#include "pool/reject_reasons.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

bool mentions(std::string_view reason, std::initializer_list<std::string_view> phrases) {
    const std::string words = lower_case(reason);
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return words.contains(phrase); });
}

bool is_in_word(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '+' || letter == '-';
}

// `before` is the word before it, in lower case like it.
bool is_figure(std::string_view word, std::string_view before) {
    const bool is_code =
        (before.empty() || before == "error" || before == "code") && parse_number<short>(word).has_value();
    const bool is_numeric = word.find_first_not_of("0123456789abcdefx.+-") == word.npos &&
                            word.find_first_not_of(".+-") != word.npos;
    const bool has_digit = word.find_first_of("0123456789") != word.npos;
    return !is_code && (before == "job" ? is_numeric || has_digit : is_numeric && has_digit);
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

std::string without_figures(std::string_view reason) {
    std::string text;
    std::string before;
    for (reason = trimmed(reason); !reason.empty();) {
        const std::string_view word{reason.begin(), std::ranges::find_if_not(reason, is_in_word)};
        const std::string_view piece = word.empty() ? reason.substr(0, 1) : word;
        text += !word.empty() && is_figure(lower_case(word), before) ? "#" : piece;
        if (!word.empty()) before = lower_case(word);
        reason.remove_prefix(piece.size());
    }
    return text;
}

}  // namespace lodeminer::pool
