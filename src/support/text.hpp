#pragma once

#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace lodeminer {

// ASCII letters only.
std::string lower_case(std::string_view text);

// Without blanks and line ends at either end.
std::string_view trimmed(std::string_view text);

// The number that all of `text` spells, if the type can hold it and it is finite. Integers may name a base.
template <class Number>
std::optional<Number> parse_number(std::string_view text, std::same_as<int> auto... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
    return error == std::errc{} && end == text.end() && std::isfinite(number) ? std::optional{number}
                                                                              : std::nullopt;
}

}  // namespace lodeminer
