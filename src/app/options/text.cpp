#include "app/options/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <stdexcept>

namespace lodeminer::app {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        pieces.push_back(trimmed(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return pieces;
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& choices,
                       std::string_view prefix, std::size_t most_edits) {
    constexpr std::size_t longest_word = 64;
    const std::string typed = lower_case(word.substr(0, longest_word));
    const auto distance = [&](std::string_view choice) { return edit_distance(typed, choice); };
    const auto nearest = std::ranges::min_element(choices, {}, distance);
    if (nearest == choices.end() || distance(*nearest) > std::min(typed.size() / 2, most_edits)) return "";
    return fmt::format("; did you mean '{}{}'?", prefix, *nearest);
}

std::string_view without_line_end(std::string_view text) {
    return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

std::string plain_text(std::string bytes, std::string_view name) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (bytes.contains('\0')) {
        throw std::invalid_argument(
            fmt::format("{} is not UTF-8 text; if it is UTF-16, save it as UTF-8", name));
    }
    if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
    return bytes;
}

std::string read_text_file(const std::string& path, std::size_t max_megabytes) {
    std::ifstream file{path, std::ios::binary};
    std::string text;
    for (std::array<char, 16384> block{}; file;) {
        file.read(block.data(), block.size());
        text.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (text.size() > max_megabytes << 20) {
            throw std::invalid_argument(fmt::format("{} is larger than {} MB", path, max_megabytes));
        }
    }
    if (!file.eof())
        throw std::invalid_argument(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    return plain_text(std::move(text), path);
}

}  // namespace lodeminer::app
