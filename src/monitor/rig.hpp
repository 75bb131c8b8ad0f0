#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lodeminer/status.hpp"

namespace lodeminer::monitor {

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
    // The log has said that earning has stopped, with this reason, or that it has resumed.
    std::function<void(bool earning, const std::string& summary)> on_earning = [](bool, const std::string&) {
    };
};

}  // namespace lodeminer::monitor
