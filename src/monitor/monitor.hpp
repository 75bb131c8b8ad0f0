#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lodeminer/status.hpp"
#include "monitor/network.hpp"
#include "monitor/sensors.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

struct Settings {
    std::optional<Endpoint> api;  // the text API; ccminer's default is Endpoint{.port = default_api_port}
    AccessPolicy access;
    std::optional<Endpoint> http;
    std::optional<double> max_celsius;
    std::optional<double> resume_celsius;     // 5 below the maximum unless given
    std::chrono::seconds table_interval{60};  // of the card table in the log; 0 for none
    SensorSettings sensors;                   // its interval also paces the history
};

// What the monitor asks of the miner. Each is called on the monitor's threads, several at once, from the
// start of its constructor to the end of its destructor, and must return promptly.
struct Rig {
    // Always lists the same workers in the same order.
    std::function<RigStatus()> status;
    // False if there is no such pool. No index means the next one.
    std::function<bool(std::optional<std::size_t> index)> switch_pool;
    // False if the URL is not valid.
    std::function<bool(const std::string& url)> set_url;
    // Called once the reply has been sent.
    std::function<void()> quit;
    // A worker, by its place in RigStatus::workers, must pause or may resume. The monitor logs why.
    std::function<void(std::size_t worker, bool too_hot)> set_too_hot;
};

// Watches a rig for as long as it lives: samples sensors and history, serves the text API and HTTP, logs the
// card table and guards the temperature.
class Monitor {
public:
    // Logs where it listens. Throws std::runtime_error if it cannot have a port that the user named; for any
    // other port it warns and goes on without that server.
    Monitor(const Settings& settings, const Log& log, Rig rig);
    ~Monitor();

    // Where each server listens, if it does.
    std::optional<Endpoint> api_endpoint() const;
    std::optional<Endpoint> http_endpoint() const;

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace lodeminer::monitor
