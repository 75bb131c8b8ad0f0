#include "pool/text.hpp"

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
    if (!text.contains("\\u")) return std::string{text};
    try {
        return parse_message(text, limits::line_values).dump();
    } catch (const std::invalid_argument&) {
        return std::string{text};
    }
}

}  // namespace

std::string conceal(std::string_view text, std::string_view password) {
    if (password.size() < 4) return std::string{text};
    const std::string quoted = Json{password}.dump();
    const std::string escaped = quoted.substr(1, quoted.size() - 2);
    std::string safe = replace_all(in_our_spelling(text), replace_all(escaped, "/", "\\/"), "***");
    safe = replace_all(safe, escaped, "***");
    return replace_all(safe, password, "***");
}

}  // namespace lodeminer::pool
