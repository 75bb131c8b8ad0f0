#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "monitor/history.hpp"
#include "monitor/network.hpp"
#include "monitor/rig.hpp"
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
    SensorSettings sensors;                   // the history is sampled as often, and at least once a second
};

// Where a monitor takes over from that of an earlier process.
struct Past {
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();  // of the program
    History::Curve curve = {};
    bool earning_had_stopped = false;
};

// Watches a rig for as long as it lives: samples sensors and history, serves the text API and HTTP, logs the
// card table and guards the temperature.
class Monitor {
public:
    // Logs where it listens, and throws std::runtime_error if it cannot. A default port that is taken only
    // draws a warning: the text API then stays off, and HTTP takes any free port.
    Monitor(const Settings& settings, const Log& log, Rig rig, const Past& past = {});
    ~Monitor();

    History::Curve curve() const;

    // Where each server listens, if it does.
    std::optional<Endpoint> api_endpoint() const;
    std::optional<Endpoint> http_endpoint() const;

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace lodeminer::monitor
