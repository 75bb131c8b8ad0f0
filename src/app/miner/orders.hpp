#pragma once

#include <chrono>

#include "app/options/load.hpp"

namespace lodeminer::app {

// What each of the supervisor's children is to do. Its own command line has the passwords hidden.
struct Orders {
    Sources sources;                              // with the files that the supervisor read
    std::chrono::steady_clock::time_point start;  // of the program
    bool only_check_devices = false;

    static Orders from_text(const std::string& text);
    // On one line.
    std::string text() const;
};

}  // namespace lodeminer::app
