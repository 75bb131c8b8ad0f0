#include "app/options/config_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "app/options/text.hpp"

namespace lodeminer::app {
namespace {

// In "pools", every key but those of the URL and the login stands for the option "pool-KEY".
constexpr std::string_view pool_prefix = "pool-";

// jansson forgets where a key stood and keeps only the last of two that are equal. So in this text, which is
// valid JSON, each key gets the prefix "LINE OFFSET ".
std::string with_numbered_keys(std::string_view text) {
    std::string numbered;
    std::size_t line = 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
        numbered += text[at];
        if (text[at] == '\n') ++line;
        if (text[at] != '"') continue;
        const std::size_t begin = ++at;
        while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
        const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
        if (next < text.size() && text[next] == ':') numbered += fmt::format("{} {} ", line, begin);
        numbered += text.substr(begin, at + 1 - begin);
    }
    return numbered;
}

struct Member {
    std::string key;  // spelled as the option is
    Json value;
    std::string origin;
};

[[noreturn]] void reject(const Member& member, std::string_view cause) {
    throw std::invalid_argument(fmt::format("{}: {}", member.origin, cause));
}

std::string text_of(const Json& value, const Member& member, const Option& option) {
    if (value.is_string()) return value.string();
    if (value.is_null()) reject(member, "a list cannot hold null");
    if (value.is_array() || value.is_object()) reject(member, "expected a single value");
    // 1.50 would become 1.5, which is the same number but another password.
    const bool is_text = option.secret != Secret::none || option.name == "user";
    if (is_text && !value.is_integer()) reject(member, "put the value in quotes");
    // Some JSON writers spell 30 as 30.0.
    return value.is_number() && !value.is_integer() ? fmt::format("{}", value.number()) : value.dump();
}

[[noreturn]] void reject_unknown(const Member& member, const std::vector<std::string_view>& keys) {
    const std::string nearest = suggestion(member.key, keys);
    reject(member, "unknown key" + (nearest.empty() ? "; if it is a comment, start it with _" : nearest));
}

class Reader {
public:
    Reader(const std::string& path, const OptionTable& table, std::vector<std::string>& warnings)
        : path_(path), table_(table), warnings_(warnings) {}

    // The general options first, so that they serve the pools as defaults.
    std::vector<Assignment> read(const Json& root) && {
        const std::vector<Member> members = members_of(root);
        for (const Member& member : members) {
            if (member.key == "config") {
                ignore(member, "a configuration file cannot name another");
            } else if (member.key != "url" && member.key != "pools") {
                assign(member, general_option(member));
            }
        }
        if (const auto url = std::ranges::find(members, "url", &Member::key); url != members.end()) {
            assign(*url, general_option(*url));
        }
        if (const auto pools = std::ranges::find(members, "pools", &Member::key); pools != members.end()) {
            const Json& list = pools->value;
            for (const Json& pool : (list.is_array() ? list : Json::array({list})).items())
                read_pool(*pools, pool);
        }
        return std::move(assignments_);
    }

private:
    // Without comments and nulls.
    std::vector<Member> members_of(const Json& object) const {
        std::vector<Member> members;
        std::map<std::string, std::string> lines;
        for (const auto& [numbered, value] : object.members()) {
            const std::string line = numbered.substr(0, numbered.find(' '));
            const std::string typed = numbered.substr(numbered.find(' ', line.size() + 1) + 1);
            std::string key = lower_case(trimmed(typed));
            if (key.starts_with('_') || value.is_null()) continue;
            std::ranges::replace(key, '_', '-');
            members.push_back({key, value, fmt::format("{}, line {}: \"{:.80}\"", path_, line, typed)});
            if (const auto [earlier, is_new] = lines.emplace(key, line); !is_new) {
                reject(members.back(), "it is also on line " + earlier->second + "; keep one of the two");
            }
        }
        return members;
    }

    void read_pool(const Member& pools, const Json& pool) {
        if (!pool.is_object()) reject(pools, R"(expected a list of objects, such as [{"url": "..."}])");
        std::vector<Member> members = members_of(pool);
        std::ranges::stable_partition(members, [](const Member& member) { return member.key == "url"; });
        for (const Member& member : members) {
            if (const Option* option = pool_option(member)) assign(member, *option);
        }
        if (members.empty()) return;
        if (members.front().key != "url") reject(members.front(), R"(this pool has no "url")");
        if (members.front().value.is_array()) reject(members.front(), "expected a single value");
    }

    const Option& general_option(const Member& member) const {
        if (const Option* option = table_.find(member.key)) return *option;
        std::vector<std::string_view> keys = table_.names();
        keys.emplace_back("pools");
        reject_unknown(member, keys);
    }

    // Null for a general option, which ccminer passes over here.
    const Option* pool_option(const Member& member) const {
        std::vector<std::string_view> keys{login_options.begin(), login_options.end()};
        keys.emplace_back("url");
        if (std::ranges::contains(keys, member.key) || member.key.starts_with(pool_prefix))
            return &general_option(member);
        if (const Option* option = table_.find(std::string{pool_prefix} + member.key)) return option;
        if (table_.find(member.key) != nullptr) {
            constexpr std::string_view advice = R"(it holds for all pools; move it out of "pools")";
            // Without these, the traffic or the coins would go elsewhere than the user meant.
            if (member.key == "proxy" || member.key == "coinbase-addr") reject(member, advice);
            ignore(member, advice);
            return nullptr;
        }
        for (const std::string_view name : table_.names()) {
            if (name.starts_with(pool_prefix)) keys.push_back(name.substr(pool_prefix.size()));
        }
        reject_unknown(member, keys);
    }

    void ignore(const Member& member, std::string_view cause) const {
        warnings_.push_back(fmt::format("{} is ignored: {}", member.origin, cause));
    }

    void assign(const Member& member, const Option& option) {
        const bool takes_list = option.value == "LIST" || option.name == "url" || !option.binding.set;
        const bool is_list = takes_list && member.value.is_array();
        std::vector<std::string> values;
        for (const Json& item : is_list ? member.value.items() : std::vector{member.value}) {
            values.push_back(text_of(item, member, option));
        }
        if (option.name != "url" && values.size() > 1) values = {fmt::format("{}", fmt::join(values, ","))};
        for (std::string& value : values) assignments_.push_back({&option, std::move(value), member.origin});
    }

    const std::string& path_;
    const OptionTable& table_;
    std::vector<std::string>& warnings_;
    std::vector<Assignment> assignments_;
};

}  // namespace

std::vector<Assignment> parse_config(const ConfigFile& file, const OptionTable& table,
                                     std::vector<std::string>& warnings) {
    if (trimmed(file.text).empty()) throw std::invalid_argument(file.name + " is empty");
    try {
        if (Json::parse(file.text).is_object()) {
            return Reader{file.name, table, warnings}.read(Json::parse(with_numbered_keys(file.text)));
        }
    } catch (const JsonError& error) {
        throw std::invalid_argument(
            fmt::format("{}, {}; this is not JSON, which has text in double quotes, no comments and no comma "
                        "after a last item",
                        file.name, error.what()));
    }
    throw std::invalid_argument(file.name + ", line 1: expected one object, in { and }");
}

}  // namespace lodeminer::app
