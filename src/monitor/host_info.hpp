#pragma once

#include <string>

namespace lodeminer::monitor {

// The machine itself. A figure that cannot be read is zero.
struct HostInfo {
    std::string system;  // "linux 6.1.0-18-amd64"
    unsigned cpus = 0;
    long cpu_celsius = 0;
    long cpu_mhz = 0;
};

HostInfo read_host_info();

}  // namespace lodeminer::monitor
