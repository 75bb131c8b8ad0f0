#include "app/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "support/descriptor.hpp"

namespace lodeminer::app {
namespace {

int set_priority(unsigned priority) {
    constexpr std::array niceness{19, 5, 0, -5, -10, -15};
    return setpriority(PRIO_PROCESS, 0, niceness.at(priority));
}

int set_affinity(u64 mask) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core = 0; core < 64; ++core) {
        if ((mask >> core & 1) != 0) CPU_SET(core, &cores);
    }
    return sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

void exit_when_interrupted() {
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { exit_now(ExitCode::interrupted); });
}

void exit_now(ExitCode code) { std::_Exit(static_cast<int>(code)); }

void apply_process_settings(const ProcessSettings& settings, std::vector<std::string>& warnings) {
    if (settings.priority && set_priority(*settings.priority) != 0) {
        warnings.push_back(fmt::format("--cpu-priority is ignored: {}", std::strerror(errno)));
    }
    if (settings.affinity && set_affinity(*settings.affinity) != 0) {
        warnings.emplace_back("--cpu-affinity is ignored: none of its cores is available");
    }
}

void fill_closed_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        // open() takes the lowest free number.
        if (fcntl(stream, F_GETFD) < 0) checked(open("/dev/null", O_RDWR), "/dev/null");
    }
}

std::string read_available(int descriptor) {
    std::string text;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(descriptor, block.data(), block.size())) > 0;)
        text.append(block.data(), size);
    return text;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

}  // namespace lodeminer::app
