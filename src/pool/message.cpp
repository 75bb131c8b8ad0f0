#include "pool/message.hpp"

#include <bit>

#include "lodeminer/hex.hpp"
#include "pool/limits.hpp"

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

}  // namespace

Json parse_message(std::string_view text, std::size_t max_values) {
    check_shape(text, max_values);
    Json message = Json::parse(text);
    if (!message.is_object()) throw std::invalid_argument("not a JSON object");
    return message;
}

std::expected<Json, Json> result_of(const Json& reply) {
    if (const Json error = reply["error"]; !error.is_null()) return std::unexpected{error};
    return reply["result"];
}

std::string error_text(const Json& error) {
    for (const Json& words : {error, error[1], error["message"]}) {
        if (words.is_string()) return words.string();
    }
    return error.is_null() ? "no reason given" : error.dump();
}

u64 read_integer(const Json& value, u64 least, u64 most) {
    const std::int64_t number = value.integer();
    if (number < 0 || static_cast<u64>(number) < least || static_cast<u64>(number) > most) {
        throw std::invalid_argument(fmt::format("{} is not from {} to {}", number, least, most));
    }
    return static_cast<u64>(number);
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
    std::string id = value.string();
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
