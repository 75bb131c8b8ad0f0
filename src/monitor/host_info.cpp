#include "monitor/host_info.hpp"

#include <sys/utsname.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace lodeminer::monitor {
namespace {

template <class Value>
Value read_value(const std::filesystem::path& path) {
    Value value{};
    std::ifstream{path} >> value;
    return value;
}

long cpu_millidegrees() {
    std::error_code absent;
    for (const auto& chip : std::filesystem::directory_iterator{"/sys/class/hwmon", absent}) {
        const auto driver = read_value<std::string>(chip.path() / "name");
        if (driver == "coretemp" || driver == "k10temp") return read_value<long>(chip.path() / "temp1_input");
    }
    return 0;
}

}  // namespace

HostInfo read_host_info() {
    utsname names{};
    uname(&names);
    return {.system = std::string{"linux "} + names.release,
            .cpus = std::thread::hardware_concurrency(),
            .cpu_celsius = cpu_millidegrees() / 1000,
            .cpu_mhz = read_value<long>("/sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq") / 1000};
}

}  // namespace lodeminer::monitor
