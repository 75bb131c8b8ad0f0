#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lodeminer/conventions.hpp"
#include "lodeminer/status.hpp"
#include "pool/url.hpp"

namespace lodeminer::pool {

// Mining on a pool pauses when a figure rises above `max`, until it is back at `resume` or below.
struct Ceiling {
    std::optional<double> max;
    std::optional<double> resume;  // `max` if not given

    bool operator==(const Ceiling&) const = default;
};

// One pool or node. Whatever it inherits from the general options has been filled in.
struct PoolSettings {
    std::string name;  // host:port if empty
    Url url;
    std::string user;
    std::string password;
    // The server that the user gave the password for, if it is not this one.
    std::optional<Url> password_given_for;
    // A node's `.cookie`, which then stands for the user and password.
    std::filesystem::path cookie_file;

    std::string algorithm;  // its main name
    Conventions conventions;
    // Multiplies a Stratum pool's difficulty: -m, or 1 over -f. Without it the pool's factor is found by
    // trial.
    std::optional<double> difficulty_multiplier;
    // For mining.suggest_difficulty.
    std::optional<double> suggested_difficulty;

    bool disabled = false;
    // How long getwork and solo work is used without long polling.
    std::chrono::seconds scan_time{10};
    // After this much mining, or this many answered shares, the next pool has its turn. With no other pool
    // the run ends.
    std::optional<std::chrono::seconds> time_limit;
    std::optional<u64> shares_limit;
    Ceiling network_difficulty;
    Ceiling network_rate;  // in hashes a second; only nodes report it

    // Where the counts start, when the miner has restarted itself.
    PoolTotals earlier;

    std::string label() const { return name.empty() ? url.host_and_port() : name; }
};

// How servers are reached.
struct TransportSettings {
    std::string proxy;  // as describe_proxy takes it; empty for none, whatever the environment says
    // Certificates to trust instead of the system's. The host name is still checked.
    std::filesystem::path certificate_file;
    // "sha256//BASE64" (several joined by ';') or a public key's file. It alone then identifies the server.
    std::string pinned_key;

    bool operator==(const TransportSettings&) const = default;
};

// What holds for all pools.
struct Settings {
    std::string user_agent = "lodeminer";  // name/version
    TransportSettings transport;

    // Failures in a row that each pool is allowed; the run ends when all have had more. None: for ever.
    std::optional<unsigned> retries;
    // The longest pause between attempts. The first pauses are shorter.
    std::chrono::seconds retry_pause{30};
    // How long a server may stay silent.
    std::chrono::seconds timeout{300};

    bool allow_redirect = false;
    bool extranonce_subscribe = true;
    bool long_polling = true;
    bool follow_x_stratum = true;
    bool getblocktemplate = true;
    bool getwork = true;
    // Also send shares for a job that the pool has voided, if the new one builds on the same block.
    bool submit_stale = false;

    bool show_difficulty = true;  // in share lines; otherwise the percentage accepted
    bool protocol_dump = false;   // logged at LogLevel::notice, without passwords

    // HTTP servers are mined solo if this is set, and by getwork if not.
    std::string coinbase_address;
    std::string coinbase_signature;
    // Made when the first block is found.
    std::filesystem::path block_directory = "found-blocks";

    // Answered shares on all pools together, after which the run ends.
    std::optional<u64> shares_limit;
};

inline bool mines_solo(const Settings& settings) {
    return settings.getblocktemplate && !settings.coinbase_address.empty();
}

inline bool is_solo_node(const Settings& settings, const PoolSettings& pool) {
    return mines_solo(settings) && pool.url.protocol == Protocol::http && !pool.disabled;
}

// Throws std::invalid_argument, naming the fault, if no pool is enabled or the settings cannot work.
void validate(const Settings& settings, const std::vector<PoolSettings>& pools);

}  // namespace lodeminer::pool
