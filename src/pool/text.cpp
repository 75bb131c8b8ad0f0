#include "pool/text.hpp"

#include <charconv>

#include "pool/limits.hpp"
#include "pool/message.hpp"
#include "support/json.hpp"

namespace lodeminer::pool {
namespace {

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

// Each JSON library has its own idea of which characters to write as \uXXXX.
std::string in_our_spelling(std::string_view text) {
    if (text.find("\\u") == std::string_view::npos) return std::string{text};
    try {
        return parse_message(text, limits::line_values).dump();
    } catch (const std::invalid_argument&) {
        return std::string{text};
    }
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& character : lower) {
        if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
    }
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::optional<unsigned> parse_unsigned(std::string_view text) {
    unsigned number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::string conceal(std::string_view text, std::string_view password) {
    if (password.size() < 4) return std::string{text};
    const std::string quoted = Json{password}.dump();
    const std::string escaped = quoted.substr(1, quoted.size() - 2);
    std::string safe = replace_all(in_our_spelling(text), replace_all(escaped, "/", "\\/"), "***");
    safe = replace_all(safe, escaped, "***");
    return replace_all(safe, password, "***");
}

}  // namespace lodeminer::pool
