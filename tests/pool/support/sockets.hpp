#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "support/descriptor.hpp"

// The server's end of real loopback connections. The test's own thread plays the server, so every call
// blocks, and throws if nothing happens for a minute.
namespace lodeminer::test {

// Deleted with its content.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path write(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

// Self-signed, with a new key.
class Certificate {
public:
    // `name` is as in a subjectAltName. A negative `days_left` makes one that has expired.
    explicit Certificate(const std::string& name = "IP:127.0.0.1", int days_left = 1);

    const std::filesystem::path& file() const { return file_; }
    const std::string& pin() const { return pin_; }
    SSL_CTX* context() const { return context_.get(); }

private:
    TemporaryDirectory directory_;
    std::filesystem::path file_;
    std::string pin_;
    std::shared_ptr<SSL_CTX> context_;
};

class Peer {
public:
    explicit Peer(int descriptor);
    // The other end, for a test that plays the client.
    static Peer connect(unsigned port);

    // False if the client breaks the handshake off.
    bool start_tls(const Certificate& certificate);
    // False if the client has hung up.
    bool send(std::string_view text);
    // Each gives nothing if the client hangs up first. The delimiter is consumed but not returned.
    std::optional<std::string> read_until(std::string_view delimiter);
    std::optional<std::string> read(std::size_t size);
    // All that the client sends before it hangs up.
    std::string read_to_end();
    void close();

private:
    bool fill();

    Descriptor socket_;
    std::shared_ptr<SSL> tls_;
    std::string buffer_;
};

// A loopback port of the test's own.
class Port {
public:
    enum class Kind { ipv4, ipv6, refusing };

    // Throws std::system_error if the machine has no such loopback address.
    explicit Port(Kind kind = Kind::ipv4);

    Peer accept() const;
    bool has_caller() const;

    unsigned number() const { return number_; }
    std::string url(std::string_view scheme, std::string_view host = "127.0.0.1") const;

private:
    Descriptor socket_;
    unsigned number_ = 0;
};

}  // namespace lodeminer::test
