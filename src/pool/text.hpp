#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lodeminer::pool {

// ASCII letters only.
std::string lower_case(std::string_view text);

// Without blanks and line ends at either end.
std::string_view trimmed(std::string_view text);

// None unless the text is decimal digits and nothing else.
std::optional<unsigned> parse_unsigned(std::string_view text);

// A server's `text` without `password`, which it may have echoed, plainly or as a JSON string. A password of
// under four characters is a placeholder such as "x", and is left.
std::string conceal(std::string_view text, std::string_view password);

}  // namespace lodeminer::pool
