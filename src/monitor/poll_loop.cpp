#include "monitor/poll_loop.hpp"

#include <sys/eventfd.h>

#include <ctime>
#include <system_error>

namespace lodeminer::monitor {
namespace {

using namespace std::chrono_literals;

std::chrono::nanoseconds thread_cpu_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

}  // namespace

PollLoop::PollLoop(std::function<Interest()> turn, Log log)
    : turn_(std::move(turn)), log_(std::move(log)), stop_event_(eventfd(0, EFD_CLOEXEC)) {
    if (stop_event_.get() < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
    thread_ = std::thread{[this] { run(); }};
}

PollLoop::~PollLoop() {
    eventfd_write(stop_event_.get(), 1);
    thread_.join();
}

void PollLoop::run() {
    constexpr int rest_per_work = 9;
    for (auto rested_for = thread_cpu_time();;) {
        Interest next{.timeout = 1s};
        try {
            next = turn_();
        } catch (const std::exception& error) {
            log_.warning("Monitoring: {}", error.what());
        }
        const auto work = thread_cpu_time() - rested_for;
        rested_for += work;
        const auto rest = std::chrono::ceil<std::chrono::milliseconds>(rest_per_work * work);
        if (next.timeout) next.timeout = std::max(*next.timeout - rest, 0ms);
        if (!wait({.timeout = rest}) || !wait(std::move(next))) return;
    }
}

bool PollLoop::wait(Interest interest) const {
    interest.sockets.push_back({.fd = stop_event_.get(), .events = POLLIN});
    poll(interest.sockets.data(), interest.sockets.size(),
         static_cast<int>(interest.timeout.value_or(-1ms).count()));
    return interest.sockets.back().revents == 0;
}

}  // namespace lodeminer::monitor
