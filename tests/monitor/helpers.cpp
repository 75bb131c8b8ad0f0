#include "helpers.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

constexpr std::chrono::seconds patience{120};

[[noreturn]] void fail(const char* call) { throw std::system_error(errno, std::generic_category(), call); }

}  // namespace

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
    return true;
}

std::string LogRecorder::text() const {
    const std::scoped_lock lock{mutex_};
    return text_;
}

void LogRecorder::add(std::string_view line) {
    const std::scoped_lock lock{mutex_};
    text_.append(line) += '\n';
}

TcpClient::TcpClient(const Endpoint& server) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval timeout{.tv_sec = patience.count()};
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    const sockaddr_in address{AF_INET, htons(server.port), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        fail("connect");
}

bool TcpClient::send(std::string_view bytes) const {
    return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0;
}

std::string TcpClient::read_all() const {
    std::string bytes;
    for (std::array<char, 4096> buffer{};;) {
        const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
        if (size < 0 && errno == EAGAIN) fail("recv");
        if (size <= 0) return bytes;
        bytes.append(buffer.data(), static_cast<std::size_t>(size));
    }
}

std::string ask(const Endpoint& server, std::string_view request) {
    const TcpClient client{server};
    client.send(request);
    return client.read_all();
}

std::string http_get(const Endpoint& server, std::string_view path, std::string_view host) {
    return ask(server, fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\n\r\n", path, host));
}

CommandResult run_command(const std::string& command, std::string_view input) {
    std::string scratch = std::filesystem::temp_directory_path() / "lodeminer-XXXXXX";
    if (mkdtemp(scratch.data()) == nullptr) fail("mkdtemp");
    std::ofstream{scratch + "/input"} << input;
    const std::string line =
        fmt::format("SCRATCH='{}'; ({}) <\"$SCRATCH/input\" >\"$SCRATCH/output\"", scratch, command);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): our own commands
    CommandResult result{status, read_file(scratch + "/output")};
    // A program's helpers may still be leaving.
    eventually([&] {
        std::error_code busy;
        std::filesystem::remove_all(scratch, busy);
        return !busy;
    });
    return result;
}

bool installed(const std::string& program) { return run_command("command -v " + program).status == 0; }

}  // namespace lodeminer::test
