#pragma once

#include <asio/awaitable.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <ctime>
#include <thread>

#include "support/sleep.hpp"

namespace lodeminer {

// Runs a task, and whatever else is posted to the same context, on a thread of its own until destroyed. An
// exception that leaves the task ends the process.
class EventThread {
public:
    // It rests as much as it must to use no more than `core_share` of a core, whatever the traffic.
    EventThread(asio::io_context& context, asio::awaitable<void> task, double core_share = 1) {
        asio::co_spawn(context, std::move(task), [](const std::exception_ptr& error) {
            if (error) std::rethrow_exception(error);
        });
        thread_ = std::jthread{run, std::ref(context), core_share};
    }

private:
    static std::chrono::nanoseconds cpu_time() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
    }

    static void run(const std::stop_token& stop, asio::io_context& context, double core_share) {
        const std::stop_callback on_stop{stop, [&] { context.stop(); }};
        for (std::chrono::nanoseconds rested_for = cpu_time(); context.run_one() > 0;) {
            const std::chrono::nanoseconds work = cpu_time() - rested_for;
            if (work < std::chrono::milliseconds{1}) continue;
            sleep_unless_stopped(work * (1 / core_share - 1), stop);
            rested_for += work;
        }
    }

    std::jthread thread_;
};

inline asio::awaitable<void> async_sleep(std::chrono::steady_clock::duration duration) {
    asio::steady_timer timer{co_await asio::this_coro::executor, duration};
    co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace lodeminer
