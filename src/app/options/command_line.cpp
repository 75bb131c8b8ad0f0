#include "app/options/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <getopt.h>

#include <algorithm>
#include <array>

#include "app/options/text.hpp"

namespace lodeminer::app {
namespace {

// What getopt_long makes of one option or other word.
struct Token {
    enum class Kind { option, stray, unknown, lacks_value };

    Kind kind;
    const Option* option;
    char* value;
    std::string spelling;  // of an option, without its value
};

// The table in getopt_long's terms. An option's code is its letter, or its place in the table plus 256.
class Grammar {
public:
    explicit Grammar(const OptionTable& table) : options_(table.all()) {
        for (std::size_t i = 0; i < options_.size(); ++i) {
            const Option& option = *options_[i];
            const int code = option.letter != 0 ? option.letter : first_long_code + static_cast<int>(i);
            const int arity = option.is_switch() ? no_argument : required_argument;
            // The names are string literals, so they end in a NUL.
            for (const std::string_view name : {option.name, option.alias}) {
                if (!name.empty()) names_.push_back({name.begin(), arity, nullptr, code});
            }
            if (option.letter != 0) letters_ += option.letter + std::string{option.is_switch() ? "" : ":"};
        }
        names_.emplace_back();
    }

    std::vector<Token> tokens(std::span<char*> arguments) const {
        const int count = static_cast<int>(arguments.size());
        std::vector<Token> tokens;
        optind = 0;
        for (int word = 1;; word = optind) {
            const int code = getopt_long(count, arguments.data(), letters_.c_str(), names_.data(), nullptr);
            if (code == -1) break;
            tokens.push_back(token(code, arguments[word]));
        }
        for (int word = optind; word < count; ++word)
            tokens.push_back({Token::Kind::stray, {}, arguments[word]});
        return tokens;
    }

private:
    static constexpr int first_long_code = 256;

    Token token(int code, std::string_view word) const {
        if (code == 1) return {Token::Kind::stray, nullptr, optarg};
        const bool refused = code == '?' || code == ':';
        const int meant = refused ? optopt : code;
        const std::string spelling = word.starts_with("--") ? std::string{word.substr(0, word.find('='))}
                                                            : std::string{'-', static_cast<char>(meant)};
        if (!refused) return {Token::Kind::option, option_for(meant), optarg, spelling};
        return {
            code == ':' ? Token::Kind::lacks_value : Token::Kind::unknown, option_for(meant), {}, spelling};
    }

    const Option* option_for(int code) const {
        if (code >= first_long_code) return options_[code - first_long_code];
        const auto found = std::ranges::find(options_, code, &Option::letter);
        return code != 0 && found != options_.end() ? *found : nullptr;
    }

    std::vector<const Option*> options_;
    std::vector<::option> names_;
    // Keep the words in order, and leave the messages to us.
    std::string letters_ = "-:";
};

std::string complaint_about(const Token& token, const OptionTable& table) {
    const std::string& typed = token.spelling;
    if (token.kind == Token::Kind::lacks_value) {
        return fmt::format("option '{}' needs a value: {}", typed, token.option->value);
    }
    if (token.option != nullptr) return fmt::format("option '{}' takes no value", typed);
    if (!typed.starts_with("--")) return fmt::format("unknown option '{}'; see --help", typed);

    const std::string name = typed.substr(2);
    std::vector<std::string_view> completions;
    for (const Option* option : table.all()) {
        if (option->name.starts_with(name)) completions.push_back(option->name);
    }
    if (completions.size() > 1 && !name.empty()) {
        return fmt::format("option '{}' could be --{}", typed, fmt::join(completions, " or --"));
    }
    const std::string nearest = suggestion(name, table.names(), "--");
    return fmt::format("unknown option '{:.80}'{}", typed, nearest.empty() ? "; see --help" : nearest);
}

// The password in a value, and in a URL also the path, which may hold a token.
std::array<std::string_view, 2> secrets_in(std::string_view value, const Option* option) {
    constexpr std::size_t none = std::string_view::npos;
    const auto after = [](std::string_view text, char mark) {
        return text.contains(mark) ? text.substr(text.find(mark) + 1) : "";
    };
    if (option == nullptr || option->secret == Secret::whole) return {value};
    if (option->secret == Secret::after_colon) return {after(value, ':')};
    const bool has_scheme = value.contains("://") && value.find("://") == value.find(':');
    if (option->secret == Secret::none || (option->value == "FILE" && !has_scheme)) return {};
    if (has_scheme) value.remove_prefix(value.find(':') + 3);
    const std::size_t at = value.rfind('@');
    const std::string_view location = value.substr(at + 1);
    return {at == none ? "" : after(value.substr(0, at), ':'),
            after(location, location.contains('/') ? '/' : '?')};
}

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments, const OptionTable& table) {
    if (arguments.size() > 1 && arguments.back() == "\r") arguments.pop_back();
    if (!arguments.empty()) arguments.back().resize(without_line_end(arguments.back()).size());
    std::vector<char*> words;
    words.reserve(arguments.size());
    for (std::string& argument : arguments) words.push_back(argument.data());

    CommandLine line;
    for (const Token& token : Grammar{table}.tokens(words)) {
        if (token.kind == Token::Kind::option) {
            const char* value = token.option->is_switch() ? "true" : token.value;
            line.assignments.push_back({token.option, value, fmt::format("--{}", token.option->name)});
        } else if (token.kind == Token::Kind::stray) {
            // It is not quoted, because it may be the rest of a password.
            line.warnings.push_back(fmt::format("Argument {} belongs to no option and is ignored",
                                                std::ranges::find(words, token.value) - words.begin()));
        } else {
            throw std::invalid_argument(complaint_about(token, table));
        }
    }
    return line;
}

void hide_passwords(std::span<char*> arguments, const OptionTable& table) {
    for (const Token& token : Grammar{table}.tokens(arguments)) {
        if (token.value == nullptr) continue;
        for (const std::string_view secret : secrets_in(token.value, token.option)) {
            if (!secret.empty()) std::fill_n(token.value + (secret.data() - token.value), secret.size(), '*');
        }
    }
}

}  // namespace lodeminer::app
