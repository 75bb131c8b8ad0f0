#include "app/options/pairing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "pool/url.hpp"

namespace lodeminer::app {
namespace {

using Assignments = std::vector<Assignment>;
using Names = std::initializer_list<std::string_view>;

bool is_url(const Assignment& given) { return given.option->name == "url"; }

bool is_login(const Assignment& given) { return std::ranges::contains(login_options, given.option->name); }

// With several of these options, each pool has the one before it if the line starts with one, and otherwise
// the one after it.
void pair_general_options(Assignments& line, Names names, const OptionTable& table) {
    const Assignments typed = line;
    const std::vector<std::size_t> options = places_of(names, typed);
    const std::vector<std::size_t> urls = places_of({"url"}, typed);
    if (options.size() < 2) return;
    const bool leading = options.front() < urls.front();
    for (std::size_t pool = urls.size(); pool-- > 0;) {
        const std::size_t end = pool + 1 == urls.size() ? typed.size() : urls[leading ? pool : pool + 1];
        const auto later = std::ranges::lower_bound(options, end);
        Assignment own = typed[later == options.begin() ? *later : *(later - 1)];
        own.option = table.find(fmt::format("pool-{}", own.option->name));
        line.insert(line.begin() + static_cast<std::ptrdiff_t>(urls[pool] + 1), own);
    }
}

// The parts of a login that some options give. Of two in a row, the later holds.
struct Login {
    std::optional<std::string> user;
    std::optional<std::string> password;
    std::string password_label;  // stands for it in messages
    bool is_secret = false;
    bool has_conflict = false;

    void add(const Login& later) {
        has_conflict |= later.has_conflict || (user && later.user && user != later.user) ||
                        (password && later.password && password != later.password);
        if (later.user) user = later.user;
        if (!later.password) return;
        password = later.password;
        password_label = later.password_label;
        is_secret = later.is_secret;
    }

    std::string text() const {
        if (!user && !password) return "no login of its own";
        return fmt::format("{}{}{}", user ? "user " + *user : "", user && password ? " and " : "",
                           password_label);
    }
};

// The logins between the -o options: one more than there are pools.
class LoginLayout {
public:
    explicit LoginLayout(const Assignments& line) {
        for (const Assignment& given : line) {
            if (is_url(given)) {
                const pool::ParsedUrl parsed = pool::parse_url(given.value);
                pools_.emplace_back(parsed.url.host_and_port(), login_of(parsed.user, parsed.password));
                gaps_.emplace_back();
            } else if (is_login(given)) {
                gaps_.back().add(login_in(given));
            }
        }
        // At either end of the line, a repeated option can only be a correction.
        gaps_.front().has_conflict = gaps_.back().has_conflict = false;
    }

    // Whether the logins between two pools belong to the second.
    bool is_leading() const {
        const auto between = gaps_ | std::views::drop(1) | std::views::take(pools_.size() - 1);
        const auto is_given = [](const Login& login) { return login.user || login.password; };
        if (std::ranges::none_of(between, is_given)) return false;

        const std::vector<Login> after = reading(false);
        const std::vector<Login> before = reading(true);
        const bool after_fits = std::ranges::none_of(after, &Login::has_conflict);
        const bool before_fits =
            std::ranges::none_of(before, &Login::has_conflict) && (before[0].user || !after[0].user);
        const bool matters =
            std::ranges::any_of(between, [](const Login& login) { return login.user || login.is_secret; });
        if (after_fits && (!before_fits || !is_given(gaps_.front()) || !matters)) return false;
        if (before_fits && !after_fits) return true;
        throw std::invalid_argument(fmt::format(
            "the logins can be read two ways: either {}; or {}. Put each pool's -u and -p right after its -o",
            describe(after), describe(before)));
    }

private:
    Login login_of(std::optional<std::string> user, const std::optional<std::string>& password) {
        if (!password) return {std::move(user)};
        return {std::move(user), password, fmt::format("password no. {}", ++passwords_),
                pool::is_secret(*password)};
    }

    Login login_in(const Assignment& given) {
        const std::string& value = given.value;
        if (given.option->name == "user") return {value};
        if (given.option->name == "pass") return login_of(std::nullopt, value);
        if (given.option->name != "userpass") return {std::nullopt, value, "the file " + value, true};
        // Without a colon it is refused later, and may be a password.
        const std::size_t colon = value.find(':');
        return colon == std::string::npos ? Login{}
                                          : login_of(value.substr(0, colon), value.substr(colon + 1));
    }

    std::vector<Login> reading(bool leading) const {
        std::vector<Login> logins;
        logins.reserve(pools_.size());
        for (const auto& [name, in_url] : pools_) logins.push_back(in_url);
        for (std::size_t gap = 0; gap < gaps_.size(); ++gap) {
            logins[std::min(leading || gap == 0 ? gap : gap - 1, logins.size() - 1)].add(gaps_[gap]);
        }
        return logins;
    }

    std::string describe(const std::vector<Login>& logins) const {
        std::vector<std::string> parts;
        for (const auto& [pool, login] : std::views::zip(pools_, logins))
            parts.push_back(pool.first + " has " + login.text());
        return fmt::format("{}", fmt::join(parts, ", "));
    }

    std::vector<std::pair<std::string, Login>> pools_;
    std::vector<Login> gaps_{1};
    unsigned passwords_ = 0;
};

// Moves each login behind the next -o, if there is one.
void move_logins_behind_pools(Assignments& line) {
    Assignments moved;
    Assignments waiting;
    for (Assignment& given : line) {
        const bool releases = is_url(given);
        (is_login(given) ? waiting : moved).push_back(std::move(given));
        if (releases) std::ranges::move(std::exchange(waiting, {}), std::back_inserter(moved));
    }
    std::ranges::move(waiting, std::back_inserter(moved));
    line = std::move(moved);
}

}  // namespace

void pair_with_pools(Assignments& line, const OptionTable& table) {
    if (std::ranges::count_if(line, is_url) < 2) return;
    if (LoginLayout{line}.is_leading()) move_logins_behind_pools(line);
    pair_general_options(line, {"algo"}, table);
    pair_general_options(line, {"diff-factor", "diff-multiplier"}, table);
}

}  // namespace lodeminer::app
