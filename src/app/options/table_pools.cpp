#include "app/options/table_pools.hpp"

#include "app/options/bindings.hpp"

namespace lodeminer::app {
namespace {

using namespace bind;
using Entry = PoolList::Entry;

// An option for the latest pool, whose field `binding_in` picks.
Binding per_pool(PoolList& pools, Binding (*binding_in)(Entry&)) {
    return {[&pools, binding_in](std::string_view text) {
        pools.edit([&](Entry& entry) { binding_in(entry).set(text); });
    }};
}

Binding user_and_password(Logins& logins) {
    return {[&logins](std::string_view text) {
        const std::size_t colon = text.find(':');
        if (colon == std::string_view::npos)
            throw std::invalid_argument("expected USER:PASSWORD, with a colon");
        logins.set_user(text.substr(0, colon));
        logins.set_password(text.substr(colon + 1));
    }};
}

Binding own_algorithm(Entry& entry) {
    return {[&entry](std::string_view name) { entry.terms.algorithm = &parse_algorithm(name); }};
}

Binding proxy(std::string& field) {
    return {[&field](std::string_view text) {
                if (!text.empty()) pool::describe_proxy(text);
                field = text;
            },
            [&field] { return field.empty() ? Json{} : Json{pool::describe_proxy(field)}; }};
}

double parse_factor(std::string_view text) {
    const double factor = parse_quantity(text);
    if (factor < 1e-18 || factor > 1e18) throw std::invalid_argument("expected a factor from 1e-18 to 1e18");
    return factor;
}

Binding divisor(std::optional<double>& multiplier) {
    return {[&multiplier](std::string_view text) { multiplier = 1 / parse_factor(text); }};
}

// Shows the value in force, which need not have been given.
Binding seconds_or_default(std::optional<std::chrono::seconds>& given, const std::chrono::seconds& in_force) {
    return {seconds(given, 1).set, [&in_force] { return shown(in_force); }};
}

Binding password_file(Logins& logins, FilesRead& files) {
    return {[&logins, &files](std::string_view file) {
        const std::string path{file};
        if (!files.passwords.contains(path)) files.passwords.emplace(path, read_password(path));
        logins.set_password(files.passwords.at(path));
    }};
}

}  // namespace

// The table is laid out by hand, an option to an entry.
// clang-format off

OptionGroup pool_options(PoolList& pools, FilesRead& files) {
    Logins& logins = pools.logins();
    return {"Pools (each option after the first applies to the latest -o)", {
        {'o', "url", "URL", "stratum+tcp://, stratum+ssl://, http:// or https://HOST:PORT; repeat it for failover",
         {[&pools](std::string_view url) { pools.add(url); }}, Secret::in_url},
        {'u', "user", "USER", "The user name, often ADDRESS.WORKER; later pools inherit it",
         {[&logins](std::string_view user) { logins.set_user(user); }}},
        {'p', "pass", "PASSWORD", "The password, by default $LODEMINER_PASS; later pools inherit it where that is safe",
         {[&logins](std::string_view password) { logins.set_password(password); }}, Secret::whole},
        {'O', "userpass", "USER:PASSWORD", "Both at once", user_and_password(logins), Secret::after_colon},
        {0, "pass-file", "FILE", "Read the password from a file",
         password_file(logins, files)},
        {0, "cookie", "FILE", "Log in to a node with its .cookie file",
         {[&logins](std::string_view file) { logins.set_cookie(file); }}},
        {0, "pool-name", "NAME", "A name for the log and the APIs",
         per_pool(pools, [](Entry& entry) { return text(entry.settings.name); })},
        {0, "pool-algo", "ALGO", "This pool's --algo", per_pool(pools, own_algorithm)},
        {0, "pool-diff-factor", "N", "This pool's --diff-factor",
         per_pool(pools, [](Entry& entry) { return divisor(entry.terms.difficulty_multiplier); }),
         Secret::none, "pool-diff"},
        {0, "pool-diff-multiplier", "N", "This pool's --diff-multiplier",
         per_pool(pools, [](Entry& entry) { return parsed(entry.terms.difficulty_multiplier, parse_factor); })},
        {0, "pool-suggest-diff", "N", "This pool's --suggest-diff",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.suggested_difficulty); })},
        {0, "pool-scantime", "SECONDS", "This pool's --scantime",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.scan_time); })},
        {0, "pool-time-limit", "SECONDS", "This pool's --time-limit",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.time_limit); })},
        {0, "pool-shares-limit", "N", "This pool's --shares-limit",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.shares_limit); })},
        {0, "pool-max-diff", "N", "This pool's --max-diff",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.max_difficulty); })},
        {0, "pool-max-rate", "RATE", "This pool's --max-rate",
         per_pool(pools, [](Entry& entry) { return limit(entry.terms.max_rate); })},
        {0, "pool-disabled", "0|1", "With 1, leave this pool out",
         per_pool(pools, [](Entry& entry) { return on(entry.settings.disabled); })},
    }};
}

OptionGroup connection_options(Draft& draft) {
    pool::Settings& client = draft.settings.client;
    return {"Connections", {
        {'r', "retries", "N", "Exit when every pool has failed more than this often in a row; -1, the default, "
         "for never", unless_negative(client.retries, 0, 1'000'000'000)},
        {'R', "retry-pause", "SECONDS", "The longest pause between attempts; 5 with several pools",
         seconds_or_default(draft.retry_pause, client.retry_pause)},
        {'T', "timeout", "SECONDS", "How long a pool may stay silent; 60 with several pools",
         seconds_or_default(draft.timeout, client.timeout)},
        {'x', "proxy", "URL", "Connect through [SCHEME://][USER:PASSWORD@]HOST:PORT; the scheme is http, https, "
         "socks4, socks4a, socks5 or socks5h",
         proxy(client.transport.proxy), Secret::in_url},
        {0, "cert", "FILE", "Trust these certificates instead of the system's",
         path(client.transport.certificate_file)},
        {0, "pinned-key", "KEY", "Trust only this public key: sha256//BASE64, or a file",
         text(client.transport.pinned_key)},
        {0, "allow-redirect", "", "Let a pool send the miner to another host, or from TLS to plain text",
         on(client.allow_redirect)},
        {0, "no-redirect", "", "Do not let it, as is usual", {off(client.allow_redirect).set}},
        {0, "no-extranonce", "", "Do not subscribe to extranonce changes", off(client.extranonce_subscribe)},
        {0, "no-longpoll", "", "Do not use long polling", off(client.long_polling)},
        {0, "no-stratum", "", "Do not follow X-Stratum", off(client.follow_x_stratum)},
        {0, "no-gbt", "", "Do not call getblocktemplate", off(client.getblocktemplate)},
        {0, "no-getwork", "", "Do not call getwork", off(client.getwork)},
    }};
}

OptionGroup work_options(Draft& draft) {
    pool::Settings& client = draft.settings.client;
    PoolTerms& general = draft.general;
    return {"Work", {
        {0, "coinbase-addr", "ADDRESS", "Mine solo on an HTTP node, and pay this address",
         text(client.coinbase_address)},
        {0, "coinbase-sig", "TEXT", "Put this text in a solo block's coinbase", text(client.coinbase_signature)},
        {0, "block-dir", "DIRECTORY", "Save each solo block here", path(client.block_directory)},
        {'f', "diff-factor", "N", "Divide a Stratum pool's difficulty by this, and do not look for its factor",
         divisor(general.difficulty_multiplier), Secret::none, "diff"},
        {'m', "diff-multiplier", "N", "Multiply it by this instead", parsed(general.difficulty_multiplier, parse_factor)},
        {0, "suggest-diff", "N", "Ask a Stratum pool for this share difficulty", limit(general.suggested_difficulty)},
        {'s', "scantime", "SECONDS", "Without long polling, fetch new work this often; by default every 10",
         limit(general.scan_time)},
        {0, "submit-stale", "", "Also send shares for a voided job on the same block", on(client.submit_stale)},
        {0, "max-diff", "N", "Leave a pool while its network's difficulty is above this",
         limit(general.max_difficulty)},
        {0, "resume-diff", "N", "Return when it is down to this", limit(general.resume_difficulty)},
        {0, "max-rate", "RATE", "Leave a node while its network's hash rate is above this, such as 50G",
         limit(general.max_rate)},
        {0, "resume-rate", "RATE", "Return when it is down to this", limit(general.resume_rate)},
    }};
}

// clang-format on

}  // namespace lodeminer::app
