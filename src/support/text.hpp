#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace lodeminer {

// ASCII letters only.
std::string lower_case(std::string_view text);

// Without blanks and line ends at either end.
std::string_view trimmed(std::string_view text);

// The number that all of `text` spells in decimal digits, if the type can hold it.
template <std::unsigned_integral Number>
std::optional<Number> parse_decimal(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

}  // namespace lodeminer
