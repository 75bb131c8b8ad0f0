#include "app/options/logins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

namespace lodeminer::app {
namespace {

bool is_http(const pool::Url& url) { return url.protocol == pool::Protocol::http; }

}  // namespace

void Logins::begin_source() {
    source_has_pool_ = false;
    ++source_;
}

void Logins::add_pool(const pool::ParsedUrl& parsed) {
    if (!std::exchange(source_has_pool_, true)) {
        // A file's password stays that of the file's pool, even when -o replaces the pool.
        if (general_.password && password_source_ == pools_source_)
            general_.password->given_for = owner_of_general_password();
        own_.clear();
        pools_source_ = source_;
    }
    own_.push_back({parsed.url, parsed.user});
    if (parsed.password) set_password(*parsed.password);
}

void Logins::set_user(std::string_view user) {
    latest().user = user;
    if (source_has_pool_) return;
    user_source_ = source_;
    for (Login& login : own_) login.user = user;
}

void Logins::set_password(std::string_view password) {
    latest().password = Password{std::string{password}};
    if (source_has_pool_) {
        latest().password->given_for = latest().url;
    } else {
        password_source_ = source_;
    }
}

void Logins::set_cookie(const std::filesystem::path& file) {
    latest().cookie = file;
    if (source_has_pool_) return;
    for (Login& login : own_) login.cookie.clear();
}

// They are the first so many: after a pool with a password of its own, that one is inherited.
std::size_t Logins::takers_of_general_password() const {
    if (password_source_ > pools_source_) return own_.size();
    return std::ranges::find_if(own_, [](const Login& login) { return login.password.has_value(); }) -
           own_.begin();
}

// Where the user has not said, it is taken for the password that is safest kept.
std::optional<pool::Url> Logins::owner_of_general_password() const {
    const std::span takers{own_.data(), takers_of_general_password()};
    if (general_.password->given_for || takers.empty()) return general_.password->given_for;
    if (user_source_ == password_source_ && !takers.front().user) return takers.front().url;

    const auto claim = [](const Login& login) {
        const bool needs_one = login.cookie.empty();
        return std::tuple{needs_one, is_http(login.url), is_http(login.url) && !login.password,
                          login.url.tls};
    };
    const Login& owner = *std::ranges::max_element(takers, {}, claim);
    for (const Login& rival : takers) {
        const bool is_other_node =
            is_http(rival.url) && rival.cookie.empty() && !rival.password && rival.url.host != owner.url.host;
        if (is_other_node && rival.user && rival.user != owner.user &&
            pool::is_secret(general_.password->text)) {
            throw std::invalid_argument(
                fmt::format("the password could be meant for {} or for {}; give each its own",
                            owner.url.shown(), rival.url.shown()));
        }
    }
    return owner.url;
}

std::vector<Logins::Login> Logins::with_general_login() const {
    std::vector<Login> logins = own_;
    if (!logins.empty() && !logins.front().user) logins.front().user = general_.user;
    const auto node = std::ranges::find_if(logins, is_http, &Login::url);
    if (node != logins.end() && node->cookie.empty()) node->cookie = general_.cookie;
    if (!general_.password) return logins;

    const Password general{general_.password->text, owner_of_general_password()};
    for (Login& login : logins | std::views::take(takers_of_general_password())) {
        if (!login.password || pool::may_share_password(general.text, *general.given_for, login.url))
            login.password = general;
    }
    return logins;
}

void Logins::fill_in(std::vector<pool::PoolSettings>& pools, std::vector<std::string>& warnings) const {
    const std::vector<Login> logins = with_general_login();
    for (auto [index, pool] : std::views::enumerate(pools)) {
        std::optional<std::string> user;
        std::optional<Password> password;
        std::optional<pool::Url> withheld_by;
        // Its own login, and then those of the pools before it.
        for (const Login& login : logins | std::views::take(index + 1) | std::views::reverse) {
            const std::optional<Password>& offered = login.password;
            const bool may_have =
                !offered || pool::may_share_password(offered->text, *offered->given_for, pool.url);
            // A node's user is no account at a pool either.
            const bool is_nodes_user = !may_have && is_http(login.url) && login.url != pool.url;
            if (!user && !is_nodes_user) user = login.user;
            if (!password && may_have) password = offered;
            if (!withheld_by && !may_have) withheld_by = offered->given_for;
            if (user && password) break;
        }
        pool.user = user.value_or("");
        pool.cookie_file = logins[index].cookie;
        if (password) {
            pool.password = password->text;
            pool.password_given_for = password->given_for;
        } else if (withheld_by && pool.cookie_file.empty()) {
            warnings.push_back(fmt::format(
                "{} has no password, as that of {} is not passed on to {}; give it its own", pool.url.shown(),
                withheld_by->shown(), withheld_by->tls && !pool.url.tls ? "plain text" : "another host"));
        }
        if (!user && !is_http(pool.url) && !pool.disabled) {
            warnings.push_back(fmt::format("{} has no user, so it cannot know whom to pay; give one with -u",
                                           pool.url.shown()));
        }
    }
}

}  // namespace lodeminer::app
