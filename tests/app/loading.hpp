#pragma once

#include "app/options/load.hpp"
#include "words.hpp"

namespace lodeminer::test {

inline app::LoadedSettings load(const std::string& options) {
    return app::load_settings({words_of("lodeminer " + options)});
}

// Why the options are refused, or "accepted".
inline std::string refusal(const std::string& options) {
    try {
        load(options);
        return "accepted";
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
}

// "HOST USER PASSWORD ALGORITHM" for each pool.
inline std::vector<std::string> logins(const std::string& options) {
    std::vector<std::string> logins;
    for (const pool::PoolSettings& pool : load(options).settings.pools) {
        logins.push_back(pool.url.host + ' ' + pool.user + ' ' + pool.password + ' ' + pool.algorithm);
    }
    return logins;
}

}  // namespace lodeminer::test
