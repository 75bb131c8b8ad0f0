#include "app/options/option.hpp"

#include <algorithm>

namespace lodeminer::app {

std::vector<const Option*> OptionTable::all() const {
    std::vector<const Option*> options;
    for (const OptionGroup& group : groups) {
        for (const Option& option : group.options) options.push_back(&option);
    }
    for (const Option& option : obsolete) options.push_back(&option);
    return options;
}

std::vector<std::string_view> OptionTable::names() const {
    std::vector<std::string_view> names;
    for (const OptionGroup& group : groups) {
        for (const Option& option : group.options) names.push_back(option.name);
    }
    return names;
}

const Option* OptionTable::find(std::string_view name) const {
    for (const Option* option : all()) {
        if (option->name == name || (option->alias == name && !name.empty())) return option;
    }
    return nullptr;
}

std::vector<std::size_t> places_of(std::initializer_list<std::string_view> names,
                                   const std::vector<Assignment>& assignments) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < assignments.size(); ++i) {
        if (std::ranges::contains(names, assignments[i].option->name)) places.push_back(i);
    }
    return places;
}

}  // namespace lodeminer::app
