#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace lodeminer {

// False, at once, if a stop is requested.
inline bool sleep_unless_stopped(std::chrono::duration<double> duration, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
    return !stop.stop_requested();
}

}  // namespace lodeminer
