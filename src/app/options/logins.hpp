#pragma once

#include <vector>

#include "pool/settings.hpp"

namespace lodeminer::app {

// Decides which pool gets which user and password. Each password was given for one server, and reaches
// another only where pool::may_share_password() allows.
//
// A setter applies to the source's latest pool. Before there is one it is general: it is for the first pool
// to come or, if the source names none, replaces what the pools of earlier sources have.
class Logins {
public:
    void begin_source();
    // A source's first pool displaces those of earlier sources.
    void add_pool(const pool::ParsedUrl& parsed);

    void set_user(std::string_view user);
    void set_password(std::string_view password);
    void set_cookie(const std::filesystem::path& file);

    // `pools` are those that were added. Throws std::invalid_argument if a general password could be meant
    // for either of two nodes.
    void fill_in(std::vector<pool::PoolSettings>& pools, std::vector<std::string>& warnings) const;

private:
    struct Password {
        std::string text;
        std::optional<pool::Url> given_for;  // none for a general one, until that is decided
    };

    struct Login {
        pool::Url url;
        std::optional<std::string> user;
        std::optional<Password> password;
        std::filesystem::path cookie;
    };

    Login& latest() { return source_has_pool_ ? own_.back() : general_; }
    std::size_t takers_of_general_password() const;
    std::optional<pool::Url> owner_of_general_password() const;
    std::vector<Login> with_general_login() const;

    std::vector<Login> own_;
    Login general_;
    bool source_has_pool_ = false;
    unsigned source_ = 0;
    // The sources of the general user and password, and of the pools.
    std::optional<unsigned> user_source_;
    unsigned password_source_ = 0;
    unsigned pools_source_ = 0;
};

}  // namespace lodeminer::app
