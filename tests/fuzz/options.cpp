// The input is read as a configuration file, as a command line of one word a line, and as each kind of value.
// --pass-file is not applied, since it would open the file that it names.
#include <algorithm>

#include "app/options/command_line.hpp"
#include "app/options/config_file.hpp"
#include "app/options/pairing.hpp"
#include "app/options/table.hpp"
#include "app/options/text.hpp"
#include "app/options/values.hpp"
#include "monitor/network.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace lodeminer::test {
namespace {

// Whether the parser takes the input. Any other way of refusing it is a finding.
template <class Parser, class... Arguments>
bool takes(Parser parser, const Arguments&... arguments) {
    try {
        parser(arguments...);
        return true;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

}  // namespace

void fuzz(std::string_view input) {
    app::Draft draft;
    const app::OptionTable table = app::option_table(draft);
    std::vector<std::string> warnings;
    takes([&] { app::parse_config({"config", std::string{input}}, table, warnings); });

    std::vector<std::string> words{"lodeminer"};
    for (const std::string_view word : app::split(input, '\n'))
        words.emplace_back(word.substr(0, word.find('\0')));
    takes([&] {
        std::vector<app::Assignment> line = app::parse_command_line(words, table).assignments;
        app::pair_with_pools(line, table);
        for (const auto& [option, value, origin] : line) {
            if (option->binding.set && option->name != "pass-file") option->binding.set(value);
        }
        draft.pools.resolve({.algorithm = find_algorithm("skein")}, warnings);
    });
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    app::hide_passwords({arguments.data(), words.size()}, table);

    takes(app::parse_quantity, input);
    takes(app::parse_algorithm, input);
    takes(app::parse_intensities, input);
    takes(app::parse_target, input);
    takes(app::parse_nonces, input);
    takes(monitor::parse_api_bind, input);
    takes(monitor::parse_http_bind, input);
    takes(monitor::parse_api_allow, input);
}

}  // namespace lodeminer::test
