#include "pool/message.hpp"

#include <jansson.h>

#include <bit>
#include <cmath>

#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"
#include "support/text.hpp"

namespace lodeminer::pool {
namespace {

// A parsed value takes up to a hundred times the room of its text.
void check_shape(std::string_view text, std::size_t max_values) {
    std::size_t depth = 0;
    std::size_t values = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char character = text[i];
        if (character == '"') {
            in_string = !in_string;
        } else if (in_string) {
            if (character == '\\') ++i;
        } else if (character == '[' || character == '{') {
            ++values;
            if (++depth > limits::json_depth) {
                throw std::invalid_argument(fmt::format("nested more than {} deep", limits::json_depth));
            }
        } else if ((character == ']' || character == '}') && depth > 0) {
            --depth;
        } else if (character == ',') {
            ++values;
        }
    }
    if (values > max_values) throw std::invalid_argument(fmt::format("more than {} values", max_values));
}

// Nothing unless all of the text is a finite number.
// jansson refuses a whole text for one number that it cannot hold, or one byte that is not UTF-8. Here such
// numbers are put in quotes, and every byte outside ASCII becomes a question mark.
std::string within_janssons_limits(std::string_view text) {
    std::string mended;
    bool in_string = false;
    while (!text.empty()) {
        const std::size_t digits =
            in_string ? 0 : std::min(text.find_first_not_of("+-.0123456789Ee"), text.size());
        const std::string_view token =
            text.substr(0, text.front() == '\\' ? 2 : std::max<std::size_t>(digits, 1));
        const bool is_number = digits > 1;
        const bool fits = token.find_first_of(".Ee") == token.npos
                              ? parse_number<std::int64_t>(token).has_value()
                              : parse_number<double>(token).has_value();
        if (token == "\"") in_string = !in_string;
        if (is_number && !fits) {
            mended += fmt::format("\"{}\"", token);
        } else {
            mended += static_cast<u8>(token.front()) < 0x80 ? token : "?";
        }
        text.remove_prefix(token.size());
    }
    return mended;
}

Json parse_leniently(std::string_view text) {
    try {
        return Json::parse(text, JSON_ALLOW_NUL);
    } catch (const JsonError&) {
        return Json::parse(within_janssons_limits(text), JSON_ALLOW_NUL);
    }
}

}  // namespace

Json parse_message(std::string_view text, std::size_t max_values) {
    check_shape(text, max_values);
    Json message = parse_leniently(text);
    if (!message.is_object()) throw std::invalid_argument("not a JSON object");
    return message;
}

std::expected<Json, Json> result_of(const Json& reply) {
    const Json error = reply["error"];
    if (!error.is_null() && error != false && error != "") return std::unexpected{error};
    return reply["result"];
}

std::string error_text(const Json& error) {
    for (const Json& words : {error, error[1], error["message"]}) {
        if (words.is_string()) return words.string();
    }
    return error.is_null() ? "no reason given" : error.dump();
}

std::optional<bool> read_flag(const Json& value) {
    if (value.is_number()) return value.number() != 0;
    const std::string word = value.is_string()    ? lower_case(value.string())
                             : value.is_boolean() ? value.dump()
                                                  : "";
    if (word == "true" || word == "1" || word == "ok") return true;
    if (word == "false" || word == "0") return false;
    return std::nullopt;
}

double read_number(const Json& value) {
    const std::optional<double> quoted =
        value.is_string() ? parse_number<double>(trimmed(value.string())) : std::nullopt;
    return quoted ? *quoted : value.number();
}

u64 read_integer(const Json& value, u64 least, u64 most) {
    // A real number of over 15 digits, which may have lost some, comes out with an exponent and is refused.
    const std::string digits = value.is_string()    ? std::string{trimmed(value.string())}
                               : value.is_integer() ? value.dump()
                                                    : fmt::format("{:.15g}", value.number());
    const std::optional<u64> number = parse_number<u64>(digits);
    if (!number || *number < least || *number > most) {
        throw std::invalid_argument(fmt::format("{:.40} is not from {} to {}", digits, least, most));
    }
    return *number;
}

Bytes read_hex(const Json& value) { return from_hex(value.string()); }

Bytes read_sized_hex(const Json& value, std::size_t size) {
    Bytes bytes = read_hex(value);
    if (bytes.size() != size) {
        throw std::invalid_argument(
            fmt::format("expected {} hex digits, not {}", 2 * size, 2 * bytes.size()));
    }
    return bytes;
}

u32 read_word(const Json& value) { return std::byteswap(load_le<u32>(read_sized_hex(value, sizeof(u32)))); }

Digest read_digest(const Json& value) { return Digest::from_bytes(read_hex(value)); }

Digest read_display_digest(const Json& value) { return Digest::from_display_hex(value.string()); }

Bytes read_transaction(const Json& value) {
    Bytes bytes = read_hex(value);
    if (bytes.size() < sizeof(u32)) throw std::invalid_argument("too short for a transaction");
    return bytes;
}

std::string read_id(const Json& value) {
    std::string id = value.is_integer() ? value.dump() : value.string();
    if (id.size() > limits::id_size) {
        throw std::invalid_argument(fmt::format("longer than {} characters", limits::id_size));
    }
    return id;
}

Target reachable(const Target& target) {
    if (target.limit == Digest{}) throw std::invalid_argument("no hash can meet the target");
    return target;
}

}  // namespace lodeminer::pool
