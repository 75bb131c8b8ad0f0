#include "app/options/option.hpp"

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

}  // namespace lodeminer::app
