#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "support/log.hpp"
#include "support/tcp_server.hpp"

namespace lodeminer::test {

// Whether `condition` comes true within a deadline that even a loaded machine meets.
bool eventually(const std::function<bool()>& condition);

// Keeps the lines that any thread logs.
class LogRecorder {
public:
    const Log& log() const { return log_; }
    std::string text() const;
    bool has(std::string_view part) const { return text().find(part) != std::string::npos; }

private:
    void add(std::string_view line);

    mutable std::mutex mutex_;
    std::string text_;
    Log log_{[this](LogLevel, std::string_view line) { add(line); }};
};

// A connection to one of the test's own servers on 127.0.0.1.
class TcpClient {
public:
    explicit TcpClient(const Endpoint& server);

    // False once the server has hung up.
    bool send(std::string_view bytes) const;
    // Until the server hangs up; throws if it never does.
    std::string read_all() const;

private:
    Descriptor socket_;
};

std::string ask(const Endpoint& server, std::string_view request);
// The whole response, headers included.
std::string http_get(const Endpoint& server, std::string_view path, std::string_view host = "localhost");

struct CommandResult {
    int status = 0;
    std::string output;
};

// Runs a shell command, with `input` as its standard input and $SCRATCH a directory that lasts as long.
CommandResult run_command(const std::string& command, std::string_view input = "");
bool installed(const std::string& program);

}  // namespace lodeminer::test
