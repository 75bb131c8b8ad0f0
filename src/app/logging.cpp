#include "app/logging.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/syslog_sink.h>

#include <cstdio>
#include <mutex>
#include <system_error>
#include <thread>

namespace lodeminer::app {
namespace {

spdlog::sink_ptr console_sink(const LogSettings& settings, Console console) {
    const auto sink = std::make_shared<spdlog::sinks::ansicolor_sink<spdlog::details::console_mutex>>(
        console == Console::output ? stdout : stderr,
        settings.color ? spdlog::color_mode::automatic : spdlog::color_mode::never);
    sink->set_color(spdlog::level::info, "");
    return sink;
}

spdlog::sink_ptr file_sink(const LogSettings& settings) {
    constexpr std::size_t predecessors = 5;
    try {
        return std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
            settings.file, std::size_t{settings.file_megabytes} << 20, predecessors);
    } catch (const spdlog::spdlog_ex& error) {
        throw std::invalid_argument(fmt::format("--log-file: {}", error.what()));
    }
}

spdlog::level::level_enum spdlog_level(LogLevel level) {
    switch (level) {
        case LogLevel::debug: return spdlog::level::debug;
        case LogLevel::warning: return spdlog::level::warn;
        case LogLevel::error: return spdlog::level::err;
        default: return spdlog::level::info;
    }
}

// The file comes first, as it is the least likely to block.
std::vector<spdlog::sink_ptr> open_sinks(const LogSettings& settings, Console console) {
    std::vector<spdlog::sink_ptr> sinks;
    if (!settings.file.empty()) sinks.push_back(file_sink(settings));
    sinks.push_back(settings.syslog ? std::make_shared<spdlog::sinks::syslog_sink_mt>(
                                          settings.syslog_prefix, LOG_PID, LOG_USER, false)
                                    : console_sink(settings, console));
    for (const spdlog::sink_ptr& sink : sinks) {
        sink->set_pattern("[%Y-%m-%d %H:%M:%S] %^%v%$");
        sink->set_level(spdlog::level::debug);
    }
    return sinks;
}

void pass_and_flush_everything(spdlog::logger& logger) {
    logger.set_level(spdlog::level::trace);
    logger.flush_on(spdlog::level::trace);
}

Log filtered(const LogSettings& settings,
             const std::function<void(spdlog::level::level_enum, spdlog::string_view_t)>& write) {
    const LogLevel least = settings.debug   ? LogLevel::debug
                           : settings.quiet ? LogLevel::notice
                                            : LogLevel::info;
    return Log{[write, least](LogLevel level, std::string_view line) {
        if (level >= least) write(spdlog_level(level), {line.data(), line.size()});
    }};
}

}  // namespace

// A logger for each sink, so that the file is flushed before the console is tried.
Log open_log(const LogSettings& settings, Console console) {
    std::vector<std::shared_ptr<spdlog::logger>> loggers;
    for (const spdlog::sink_ptr& sink : open_sinks(settings, console)) {
        pass_and_flush_everything(*loggers.emplace_back(std::make_shared<spdlog::logger>("", sink)));
    }
    return filtered(settings, [loggers](auto level, auto line) {
        for (const auto& logger : loggers) logger->log(level, line);
    });
}

class QueuedLog::Queues {
public:
    explicit Queues(const std::vector<spdlog::sink_ptr>& sinks) {
        for (const spdlog::sink_ptr& sink : sinks) {
            const auto writer = std::make_shared<spdlog::details::thread_pool>(most_waiting_lines, 1);
            const auto logger = std::make_shared<spdlog::async_logger>(
                "", sink, writer, spdlog::async_overflow_policy::overrun_oldest);
            pass_and_flush_everything(*logger);
            queues_.push_back({logger, writer});
        }
    }

    void write(spdlog::level::level_enum level, spdlog::string_view_t line) {
        const std::scoped_lock lock{mutex_};
        const spdlog::log_clock::time_point now = spdlog::log_clock::now();
        for (auto& [logger, writer, reported_losses] : queues_) {
            const std::size_t losses = writer->overrun_counter();
            if (losses > reported_losses && writer->queue_size() < most_waiting_lines / 2) {
                logger->warn("{} earlier lines are missing, as this log could not be written in time",
                             losses - std::exchange(reported_losses, losses));
            }
            logger->log(now, {}, level, line);
        }
    }

    bool empty() const {
        return std::ranges::all_of(queues_,
                                   [](const Queue& queue) { return queue.writer->queue_size() == 0; });
    }

private:
    struct Queue {
        std::shared_ptr<spdlog::async_logger> logger;
        std::shared_ptr<spdlog::details::thread_pool> writer;  // after the logger, so that it is joined first
        std::size_t reported_losses = 0;
    };

    std::mutex mutex_;
    std::vector<Queue> queues_;
};

QueuedLog::QueuedLog(const LogSettings& settings)
    : queues_(std::make_shared<Queues>(open_sinks(settings, Console::output))),
      log_(filtered(settings, std::bind_front(&Queues::write, queues_))) {}

void QueuedLog::drain() const {
    using namespace std::chrono_literals;
    // No sink shows this line. Once it has left a queue, all before it have been written.
    queues_->write(spdlog::level::trace, "");
    for (auto waited = 0ms; waited < 2s && !queues_->empty(); waited += 5ms) std::this_thread::sleep_for(5ms);
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
}

void tell_user(std::string_view message) {
    std::fputs(("lodeminer: " + printable(message) + '\n').c_str(), stderr);
}

}  // namespace lodeminer::app
