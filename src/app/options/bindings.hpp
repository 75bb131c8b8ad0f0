#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "app/options/option.hpp"
#include "app/options/values.hpp"

// Bindings for the usual kinds of value. Each refers to its field, which must outlive it.
namespace lodeminer::app::bind {

inline Json shown(const Json& value) { return value == Json{""} ? Json{} : value; }

template <class Period>
Json shown(std::chrono::duration<std::int64_t, Period> duration) {
    return duration.count();
}

template <class Item>
Json shown(const std::vector<Item>& items) {
    return items.empty() ? Json{} : Json::array({items.begin(), items.end()});
}

template <class Value>
Json shown(const std::optional<Value>& value) {
    return value ? shown(*value) : Json{};
}

template <class Field, class Parser>
Binding parsed(Field& field, Parser parse) {
    return {[&field, parse](std::string_view text) { field = parse(text); },
            [&field] { return shown(field); }};
}

inline Binding on(bool& field) { return parsed(field, parse_switch); }

inline Binding off(bool& field) {
    return {[&field](std::string_view text) { field = !parse_switch(text); },
            [&field] { return Json{!field}; }};
}

inline Binding text(std::string& field) {
    return parsed(field, [](std::string_view text) { return std::string{text}; });
}

inline Binding path(std::filesystem::path& field) {
    return {[&field](std::string_view text) { field = text; }, [&field] { return shown(field.string()); }};
}

template <class Field>
Binding count(Field& field, unsigned least, unsigned most) {
    return parsed(field, [=](std::string_view text) {
        return static_cast<unsigned>(parse_whole_number(text, least, most));
    });
}

constexpr u64 most_seconds = 1'000'000'000;

template <class Field>
Binding seconds(Field& field, unsigned least) {
    return parsed(field, [=](std::string_view text) {
        return std::chrono::seconds(parse_whole_number(text, least, most_seconds));
    });
}

// Zero or -1, as in ccminer, means that there is no limit.
template <class Value>
Binding limit(std::optional<Value>& field) {
    return parsed(field, [](std::string_view text) {
        if (text == "-1") return std::optional<Value>{};
        Value value{};
        if constexpr (std::floating_point<Value>) {
            value = parse_quantity(text);
        } else {
            value = Value(parse_whole_number(text, 0, most_seconds));
        }
        return value == Value{} ? std::nullopt : std::optional{value};
    });
}

// -1, as in ccminer, undoes the option.
template <class Value>
Binding unless_negative(std::optional<Value>& field, u64 least, u64 most) {
    return parsed(field, [=](std::string_view text) {
        if (text == "-1") return std::optional<Value>{};
        return std::optional{static_cast<Value>(parse_whole_number(text, least, most))};
    });
}

// For a field that has no plain spelling of its own: it is shown as it was typed.
inline Binding as_typed(const std::function<void(std::string_view)>& set) {
    const auto typed = std::make_shared<std::string>();
    return {[set, typed](std::string_view text) {
                set(text);
                *typed = text;
            },
            [typed] { return shown(*typed); }};
}

}  // namespace lodeminer::app::bind
