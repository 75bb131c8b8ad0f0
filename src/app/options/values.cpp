#include "app/options/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/options/text.hpp"
#include "lodeminer/hex.hpp"

namespace lodeminer::app {
namespace {

[[noreturn]] void reject(std::string_view text, std::string_view expected) {
    throw std::invalid_argument(fmt::format("expected {}, not '{:.80}'", expected, text));
}

bool has_hex_prefix(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

// Hashes are told apart by their digits and endings, so a name that differs in those is no misspelling.
std::string misspelt_algorithm(std::string_view name) {
    const auto marks = [](std::string_view spelling) {
        std::string plain = plain_name(spelling);
        const std::string ending = plain.empty() ? "" : plain.substr(plain.size() - 1);
        std::erase_if(plain, [](char letter) { return letter < '0' || letter > '9'; });
        return plain + ending;
    };
    std::vector<std::string_view> names;
    for (const Algorithm& algorithm : algorithms()) {
        names.push_back(algorithm.name);
        names.insert(names.end(), algorithm.aliases.begin(), algorithm.aliases.end());
    }
    std::erase_if(names, [&, typed = marks(name)](std::string_view known) { return marks(known) != typed; });
    return suggestion(name, names, "", 2);
}

}  // namespace

u64 parse_whole_number(std::string_view text, u64 least, u64 most) {
    const auto number =
        has_hex_prefix(text) ? parse_number<u64>(text.substr(2), 16) : parse_number<u64>(text);
    if (!number || *number < least || *number > most) {
        reject(text, fmt::format("a whole number from {} to {}", least, most));
    }
    return *number;
}

double parse_quantity(std::string_view text) {
    if (has_hex_prefix(text)) return static_cast<double>(parse_whole_number(text, 0, ~u64{0}));
    const std::string lower = lower_case(text);
    const std::size_t power = lower.empty() ? 0 : std::string_view{"kmgtp"}.find(lower.back()) + 1;
    const auto number = parse_number<double>(trimmed(text.substr(0, text.size() - (power > 0 ? 1 : 0))));
    const double quantity = number.value_or(-1) * std::pow(1000.0, power);
    if (!std::isfinite(quantity) || quantity < 0) reject(text, "a number of 0 or more, such as 1.5");
    return quantity;
}

bool parse_switch(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
    reject(text, "true or false");
}

std::string parse_preference(std::string_view text) {
    std::string word = lower_case(text);
    if (word != "speed" && word != "efficiency") reject(text, "speed or efficiency");
    return word;
}

const Algorithm& parse_algorithm(std::string_view text) {
    const std::string_view name = text.substr(0, text.find(':'));
    if (const Algorithm* algorithm = find_algorithm(name)) return *algorithm;
    if (is_known_elsewhere(name)) {
        throw std::invalid_argument(
            fmt::format("the algorithm '{:.80}' is not supported; see --list-algos", name));
    }
    const std::string nearest = misspelt_algorithm(name);
    throw std::invalid_argument(
        fmt::format("unknown algorithm '{:.80}'{}", name, nearest.empty() ? "; see --list-algos" : nearest));
}

std::vector<std::string> parse_list(std::string_view text) {
    if (text.empty()) return {};
    std::vector<std::string> items;
    for (const std::string_view item : split(text.substr(0, text.find_last_not_of(',') + 1), ',')) {
        if (item.empty()) reject(text, "a list with an item between every two commas");
        items.emplace_back(item);
    }
    return items;
}

std::vector<unsigned> parse_quantities(std::string_view text, std::string_view unit) {
    std::vector<unsigned> quantities;
    for (const std::string& item : parse_list(text)) {
        const std::size_t length =
            item.size() - (lower_case(item).ends_with(lower_case(unit)) ? unit.size() : 0);
        const auto quantity = parse_number<std::uint16_t>(trimmed(std::string_view{item}.substr(0, length)));
        if (!quantity) reject(item, fmt::format("a whole number of {}", unit));
        quantities.push_back(*quantity);
    }
    return quantities;
}

std::vector<double> parse_intensities(std::string_view text) {
    std::vector<double> intensities;
    for (const std::string& item : parse_list(text)) {
        const double intensity = parse_number<double>(item).value_or(-1);
        const bool in_range = intensity >= 0 && intensity < 32;
        if (!in_range) reject(item, "an intensity from 8 to 31.99, or less than 8 for automatic");
        intensities.push_back(intensity);
    }
    return intensities;
}

std::optional<u64> batch_size_for(double intensity) {
    constexpr int least = 8;
    const int whole = static_cast<int>(intensity);
    if (whole < least) return std::nullopt;
    return (u64{1} << whole) + (static_cast<u64>(std::ldexp(intensity - whole, whole - least)) << least);
}

unsigned parse_schedule(std::string_view text) {
    const auto schedule = static_cast<unsigned>(parse_whole_number(text, 0, 4));
    if (schedule == 3) throw std::invalid_argument("must be 0, 1, 2 or 4");
    return schedule;
}

Bytes parse_hex(std::string_view text) { return from_hex(has_hex_prefix(text) ? text.substr(2) : text); }

Target parse_target(std::string_view text) {
    const Bytes bytes = parse_hex(text);
    if (bytes.size() != sizeof(Digest)) reject(text, "64 hex digits, the most significant first");
    return {Digest::from_bytes(reversed(bytes))};
}

NonceRange parse_nonces(std::string_view text) {
    const std::vector<std::string_view> ends = split(text, '-');
    if (ends.size() > 2) reject(text, "FIRST-LAST");
    const u64 first = parse_whole_number(ends.front(), 0, NonceRange::nonce_count - 1);
    const u64 last = parse_whole_number(ends.back(), 0, NonceRange::nonce_count - 1);
    if (last < first) reject(text, "FIRST-LAST with the smaller nonce first");
    return {first, last + 1};
}

std::string read_password(const std::string& path) {
    std::string password{without_line_end(read_text_file(path, 1))};
    if (password.empty() || password.find_first_of("\r\n") != std::string::npos) {
        throw std::invalid_argument(fmt::format("{} must hold one line: the password", path));
    }
    return password;
}

}  // namespace lodeminer::app
