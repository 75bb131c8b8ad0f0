#include "support/json.hpp"

#include <jansson.h>

#include <cmath>
#include <cstdlib>

#include "support/log.hpp"

namespace lodeminer {
namespace {

std::shared_ptr<json_t> own(json_t* value) {
    if (value == nullptr) throw std::bad_alloc();
    return {value, [](json_t* owned) { json_decref(owned); }};
}

json_t* make_string(std::string_view text) {
    json_t* value = json_stringn(text.empty() ? "" : text.data(), text.size());
    return value != nullptr ? value : json_string(printable(text).c_str());
}

std::string_view type_name(const json_t* value) {
    switch (json_typeof(value)) {
        case JSON_OBJECT: return "an object";
        case JSON_ARRAY: return "an array";
        case JSON_STRING: return "a string";
        case JSON_INTEGER: return "an integer";
        case JSON_REAL: return "a real number";
        case JSON_NULL: return "null or missing";
        default: return "a boolean";
    }
}

}  // namespace

Json::Json(std::nullptr_t) : value_(own(json_null())) {}
Json::Json(std::string_view text) : value_(own(make_string(text))) {}
Json::Json(double number) : value_(own(std::isfinite(number) ? json_real(number) : json_null())) {}

Json Json::adopt(json_t* value) {
    Json json;
    json.value_ = own(value);
    return json;
}

Json Json::share(json_t* value) { return value != nullptr ? adopt(json_incref(value)) : Json{}; }
Json Json::from_boolean(bool value) { return adopt(json_boolean(value)); }
Json Json::from_integer(std::int64_t value) { return adopt(json_integer(value)); }

Json Json::array(const std::vector<Json>& items) {
    Json array = adopt(json_array());
    for (const Json& item : items) json_array_append(array.value_.get(), item.value_.get());
    return array;
}

Json Json::object(const Members& members) {
    Json object = adopt(json_object());
    for (const auto& [key, value] : members) {
        json_object_set(object.value_.get(), Json{key}.string().c_str(), value.value_.get());
    }
    return object;
}

Json Json::parse(std::string_view text, std::size_t flags) {
    json_error_t error;
    json_t* value = json_loadb(text.empty() ? "" : text.data(), text.size(), flags | JSON_DECODE_ANY, &error);
    if (value != nullptr) return adopt(value);
    // jansson goes on to quote the text, which may be a password.
    const std::string_view cause{error.text};
    throw JsonError(fmt::format("line {}, column {}: {}", error.line, error.column,
                                cause.substr(0, cause.find(" near '"))));
}

bool Json::is_null() const { return json_is_null(value_.get()); }
bool Json::is_boolean() const { return json_is_boolean(value_.get()); }
bool Json::is_true() const { return json_is_true(value_.get()); }
bool Json::is_integer() const { return json_is_integer(value_.get()); }
bool Json::is_number() const { return json_is_number(value_.get()); }
bool Json::is_string() const { return json_is_string(value_.get()); }
bool Json::is_array() const { return json_is_array(value_.get()); }
bool Json::is_object() const { return json_is_object(value_.get()); }

Json Json::operator[](std::string_view key) const {
    return share(json_object_get(value_.get(), std::string{key}.c_str()));
}

Json Json::operator[](std::size_t index) const { return share(json_array_get(value_.get(), index)); }

bool Json::has(std::string_view key) const {
    return json_object_get(value_.get(), std::string{key}.c_str()) != nullptr;
}

void Json::expect(bool matches, std::string_view type) const {
    if (!matches) throw JsonError(fmt::format("expected {}, but it is {}", type, type_name(value_.get())));
}

bool Json::boolean() const {
    expect(is_boolean(), "true or false");
    return is_true();
}

std::int64_t Json::integer() const {
    expect(is_integer(), "an integer");
    return json_integer_value(value_.get());
}

double Json::number() const {
    expect(is_number(), "a number");
    return json_number_value(value_.get());
}

std::string Json::string() const {
    expect(is_string(), "a string");
    return {json_string_value(value_.get()), json_string_length(value_.get())};
}

std::vector<Json> Json::items() const {
    expect(is_array(), "an array");
    std::vector<Json> items;
    items.reserve(json_array_size(value_.get()));
    for (std::size_t i = 0; i < json_array_size(value_.get()); ++i) items.push_back((*this)[i]);
    return items;
}

Json::Members Json::members() const {
    expect(is_object(), "an object");
    Members members;
    for (void* at = json_object_iter(value_.get()); at != nullptr;
         at = json_object_iter_next(value_.get(), at)) {
        members.emplace_back(json_object_iter_key(at), share(json_object_iter_value(at)));
    }
    return members;
}

std::string Json::dump(unsigned indent) const {
    const std::size_t layout = indent > 0 ? JSON_INDENT(indent) : JSON_COMPACT;
    const std::unique_ptr<char, decltype(&std::free)> text{
        json_dumps(value_.get(), layout | JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15)),
        std::free};
    if (!text) throw std::bad_alloc();
    return text.get();
}

bool Json::operator==(const Json& other) const { return json_equal(value_.get(), other.value_.get()) != 0; }

}  // namespace lodeminer
