#include "monitor/text_request.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>

#include "monitor/network.hpp"
#include "support/text.hpp"

namespace lodeminer::monitor {
namespace {

using namespace std::string_view_literals;

constexpr auto get = "GET /"sv;
constexpr auto line_ends = "\r\n\0"sv;
constexpr std::array commands_without_argument{"summary"sv, "threads"sv, "hwinfo"sv, "help"sv, "quit"sv};
constexpr std::array commands_with_argument{"pool"sv, "histo"sv, "switchpool"sv, "seturl"sv, get};

std::string_view up_to(std::string_view text, std::string_view separators) {
    return text.substr(0, text.find_first_of(separators));
}

bool starts_http_request(std::string_view text) {
    return text.starts_with(get) && up_to(text, line_ends).contains(" HTTP/");
}

// A page can read our reply only if its own site's name has been pointed at us, and then that name is the
// Host.
bool betrays_page(std::string_view header) {
    const std::string name = lower_case(up_to(header, ":"));
    const std::string_view value = trimmed(header.substr(std::min(name.size() + 1, header.size())));
    return name == "origin" || (name == "host" && is_public_name(value));
}

}  // namespace

TextRequest::TextRequest(std::string_view text)
    : is_get(text.starts_with(get)), is_http(starts_http_request(text)) {
    is_from_page = is_http && std::ranges::any_of(std::views::split(text, '\n'), [](const auto& line) {
                       return betrays_page(std::string_view{line});
                   });
    text = up_to(text, line_ends);
    if (is_get) text = up_to(text.substr(get.size()), " ?");
    const std::string_view separators = is_get ? "/|" : "|";
    command = up_to(text, separators);
    if (command != text) argument = up_to(text.substr(command.size() + 1), separators);
}

bool TextRequest::is_unfinished(std::string_view text, bool came_at_once) {
    if (starts_http_request(text)) return !text.contains("\n\r\n") && !text.contains("\n\n");
    if (text.find_first_of(line_ends) != text.npos) return false;
    const auto is_begun = [&](std::string_view command) {
        return command.starts_with(text) && command != text;
    };
    const auto may_go_on = [&](std::string_view command) {
        return !came_at_once && text.starts_with(command);
    };
    return text == get || std::ranges::any_of(commands_without_argument, is_begun) ||
           std::ranges::any_of(commands_with_argument, is_begun) ||
           std::ranges::any_of(commands_with_argument, may_go_on);
}

std::optional<std::size_t> TextRequest::index() const {
    if (argument.empty()) return std::nullopt;
    return parse_number<std::size_t>(argument).value_or(SIZE_MAX);
}

}  // namespace lodeminer::monitor
