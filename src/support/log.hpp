#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace lodeminer {

// `notice` is for good news that -q keeps, such as a share's verdict.
enum class LogLevel { debug, info, notice, warning, error };

// `text` with everything but printable ASCII spelled as \xNN, so that it cannot steer a terminal or start a
// line.
std::string printable(std::string_view text);

// Makes each message one printable line of bounded length and hands it to a sink, which must be thread-safe
// if several threads log.
class Log {
public:
    using Sink = std::function<void(LogLevel, std::string_view line)>;

    static constexpr std::size_t max_message_size = 4096;

    explicit Log(Sink sink) : sink_(std::move(sink)) {}

    void write(LogLevel level, std::string_view message) const;

    template <class... Args>
    void debug(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::debug, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void info(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::info, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void notice(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::notice, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void warning(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::warning, fmt::format(format, std::forward<Args>(args)...));
    }
    template <class... Args>
    void error(fmt::format_string<Args...> format, Args&&... args) const {
        write(LogLevel::error, fmt::format(format, std::forward<Args>(args)...));
    }

private:
    Sink sink_;
};

}  // namespace lodeminer
