#pragma once

#include <fmt/format.h>

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "lodeminer/digest.hpp"
#include "support/json.hpp"

// Reading what a server sends. Everything here throws std::invalid_argument, naming the fault.
namespace lodeminer::pool {

// A JSON object. Its depth and its number of values are checked before any memory is spent on it. A number
// too large to hold becomes a string, so that it spoils the message only if it is read.
Json parse_message(std::string_view text, std::size_t max_values);

// A reply's result, or else its error.
std::expected<Json, Json> result_of(const Json& reply);

// The words in a reply's `error`, whichever of the known shapes it has. Does not throw.
std::string error_text(const Json& error);

// `read(value)`, with `name` put before any complaint.
template <class Read>
auto field(std::string_view name, const Json& value, Read read) {
    try {
        return read(value);
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
    }
}

// These three take any spelling whose meaning is plain: 2.0 or "2" for 2, and 1 or "true" for true.
std::optional<bool> read_flag(const Json& value);
double read_number(const Json& value);
u64 read_integer(const Json& value, u64 least, u64 most);
Bytes read_hex(const Json& value);
Bytes read_sized_hex(const Json& value, std::size_t size);
// Eight hex digits, most significant first.
u32 read_word(const Json& value);
// 64 hex digits in memory order.
Digest read_digest(const Json& value);
// 64 hex digits, most significant first.
Digest read_display_digest(const Json& value);
// A serialized transaction, which is at least a word long.
Bytes read_transaction(const Json& value);
// A string or a whole number by which the server names something, of bounded size.
std::string read_id(const Json& value);

// Refuses a target of zero, which nothing meets.
Target reachable(const Target& target);

}  // namespace lodeminer::pool
