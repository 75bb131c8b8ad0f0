#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct json_t;  // NOLINT(readability-identifier-naming): the name is jansson's.

namespace lodeminer {

// Text that is not JSON, or a value that is not of the type asked for.
class JsonError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

// An immutable JSON value, held by jansson. Copies are cheap.
class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    Json(std::nullptr_t = nullptr);
    // Text that is not UTF-8 is stored in its printable() spelling.
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view{text}) {}
    Json(const char* text) : Json(std::string_view{text}) {}
    // A value that is not finite becomes null.
    Json(double number);
    template <std::integral Integer>
    Json(Integer number)
        : Json(std::same_as<Integer, bool> ? from_boolean(number != 0)
                                           : from_integer(static_cast<std::int64_t>(number))) {}

    static Json array(const std::vector<Json>& items);
    static Json object(const Members& members);
    // `flags` are jansson's decoding flags. The error gives the line and column, and never quotes the text.
    static Json parse(std::string_view text, std::size_t flags = 0);

    bool is_null() const;
    bool is_boolean() const;
    bool is_true() const;
    bool is_integer() const;
    bool is_number() const;
    bool is_string() const;
    bool is_array() const;
    bool is_object() const;

    // Null where this is not an object or an array, or has no such entry.
    Json operator[](std::string_view key) const;
    Json operator[](std::size_t index) const;
    bool has(std::string_view key) const;

    // Each throws JsonError for a value of another type.
    bool boolean() const;
    std::int64_t integer() const;
    double number() const;
    std::string string() const;
    std::vector<Json> items() const;
    Members members() const;

    // On one line unless `indent` is given.
    std::string dump(unsigned indent = 0) const;

    bool operator==(const Json& other) const;

private:
    static Json adopt(json_t* value);
    static Json share(json_t* value);
    static Json from_boolean(bool value);
    static Json from_integer(std::int64_t value);

    void expect(bool matches, std::string_view type) const;

    std::shared_ptr<json_t> value_;
};

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json{*value} : Json{};
}

}  // namespace lodeminer
