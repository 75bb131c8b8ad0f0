#include "app/logging.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/syslog_sink.h>

#include <cstdio>
#include <system_error>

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

}  // namespace

Log open_log(const LogSettings& settings, Console console) {
    std::vector<spdlog::sink_ptr> sinks{settings.syslog
                                            ? std::make_shared<spdlog::sinks::syslog_sink_mt>(
                                                  settings.syslog_prefix, LOG_PID, LOG_USER, false)
                                            : console_sink(settings, console)};
    if (!settings.file.empty()) sinks.push_back(file_sink(settings));

    const auto logger = std::make_shared<spdlog::logger>("", sinks.begin(), sinks.end());
    logger->set_pattern("[%Y-%m-%d %H:%M:%S] %^%v%$");
    logger->set_level(spdlog::level::debug);
    logger->flush_on(spdlog::level::debug);
    const LogLevel least = settings.debug   ? LogLevel::debug
                           : settings.quiet ? LogLevel::notice
                                            : LogLevel::info;
    return Log{[logger, least](LogLevel level, std::string_view line) {
        if (level >= least) logger->log(spdlog_level(level), spdlog::string_view_t{line.data(), line.size()});
    }};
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
