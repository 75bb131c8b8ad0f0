#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "algos/common/algorithm.hpp"
#include "app/options/config_file.hpp"
#include "monitor/monitor.hpp"
#include "pool/settings.hpp"

namespace lodeminer::app {

enum class Mode { mine, demo, benchmark, self_test, hash, scan, list_algorithms, list_gpus, help, version };

struct DeviceSettings {
    std::vector<std::string> selection;  // the items of -d; empty for every card
    std::vector<double> intensities;
    std::optional<unsigned> threads;
    bool cpu = false;
    std::optional<unsigned> shared_kilobytes;
    std::optional<unsigned> schedule;
    std::string preference = "speed";  // or "efficiency"
    std::chrono::seconds watchdog{5};
};

// Each list has a value for each card in turn, and its last one repeats. Zero leaves a card alone.
struct CardSettings {
    std::vector<unsigned> watts;
    std::vector<unsigned> core_mhz;
    std::vector<unsigned> memory_mhz;
    bool keep = false;  // after the program has ended
};

struct LogSettings {
    bool quiet = false;
    bool debug = false;
    bool color = true;
    std::string file;
    unsigned file_megabytes = 10;
    bool syslog = false;
    std::string syslog_prefix = "lodeminer";
    std::chrono::seconds rate_interval{3};
    std::chrono::seconds rate_window{30};
};

struct ProcessSettings {
    bool background = false;
    std::optional<unsigned> priority;
    std::optional<u64> affinity;
};

// For --hash and --scan.
struct HeaderSettings {
    Header header;
    std::optional<Target> target;
    std::optional<NonceRange> nonces;
    std::string transactions_file;
};

// What loading the settings has read. A pipe gives its text only once, so later processes get it from here.
struct FilesRead {
    ConfigFile config;                             // empty if there is none
    std::map<std::string, std::string> passwords;  // by the path given to --pass-file
};

// All that the user has asked for.
struct Settings {
    Mode mode = Mode::mine;
    bool check_config = false;
    bool json = false;
    FilesRead files;

    const Algorithm* algorithm = nullptr;
    std::optional<std::chrono::seconds> time_limit;  // of the whole run

    std::vector<pool::PoolSettings> pools;
    pool::Settings client;
    monitor::Settings monitor{.api = Endpoint{.port = monitor::default_api_port}};
    DeviceSettings devices;
    CardSettings cards;
    std::string event_program;
    LogSettings log;
    ProcessSettings process;
    HeaderSettings block;

    // The values of the options that only a restart can change, by name.
    std::map<std::string, std::string> fixed_at_start;
    std::vector<std::string> warnings;
};

}  // namespace lodeminer::app
