#include "tests/pool/support/sockets.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>

#include <array>
#include <csignal>
#include <fstream>
#include <utility>

namespace lodeminer::test {
namespace {

constexpr int patience_seconds = 60;

bool readable(int descriptor, int seconds) {
    pollfd interest{descriptor, POLLIN, 0};
    return poll(&interest, 1, 1000 * seconds) == 1;
}

std::string pin_of(X509* certificate) {
    unsigned char* encoded = nullptr;
    const int size = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate), &encoded);
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(encoded, size, digest.data());
    OPENSSL_free(encoded);
    std::array<unsigned char, 45> base64{};
    EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
    return "sha256//" + std::string{base64.begin(), base64.end() - 1};
}

}  // namespace

TemporaryDirectory::TemporaryDirectory() {
    std::string pattern = std::filesystem::temp_directory_path() / "lodeminer-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), "mkdtemp");
    path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryDirectory::write(const std::string& name, std::string_view content) const {
    std::ofstream{path_ / name, std::ios::binary} << content;
    return path_ / name;
}

Certificate::Certificate(const std::string& name, int days_left)
    : file_(directory_.path() / "certificate.pem"), context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
    constexpr long day = 86400;
    const std::shared_ptr<EVP_PKEY> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
    const std::shared_ptr<X509> owner{X509_new(), X509_free};
    X509* certificate = owner.get();
    X509_set_version(certificate, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -10 * day);
    X509_gmtime_adj(X509_getm_notAfter(certificate), days_left * day);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>("test pool"), -1, -1, 0);
    X509_set_issuer_name(certificate, X509_get_subject_name(certificate));
    X509_set_pubkey(certificate, key.get());
    const std::shared_ptr<X509_EXTENSION> names{
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, name.c_str()), X509_EXTENSION_free};
    X509_add_ext(certificate, names.get(), -1);
    X509_sign(certificate, key.get(), EVP_sha256());

    const std::shared_ptr<BIO> output{BIO_new_file(file_.c_str(), "w"), BIO_free};
    if (PEM_write_bio_X509(output.get(), certificate) != 1 ||
        SSL_CTX_use_certificate(context(), certificate) != 1 ||
        SSL_CTX_use_PrivateKey(context(), key.get()) != 1) {
        throw std::runtime_error("cannot make a certificate");
    }
    pin_ = pin_of(certificate);
}

Peer::Peer(int descriptor) : socket_(descriptor) {
    const timeval patience{patience_seconds, 0};
    const int on = 1;
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

Peer Peer::connect(unsigned port) {
    Peer peer{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    const sockaddr_in address{AF_INET, htons(static_cast<in_port_t>(port)), {htonl(INADDR_LOOPBACK)}};
    if (::connect(peer.socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw std::system_error(errno, std::generic_category(), "connect");
    }
    return peer;
}

bool Peer::start_tls(const Certificate& certificate) {
    tls_.reset(SSL_new(certificate.context()), SSL_free);
    SSL_set_fd(tls_.get(), socket_.get());
    return SSL_accept(tls_.get()) == 1;
}

bool Peer::send(std::string_view text) {
    while (!text.empty()) {
        const ssize_t size = tls_ ? SSL_write(tls_.get(), text.data(), static_cast<int>(text.size()))
                                  : ::send(socket_.get(), text.data(), text.size(), 0);
        if (size <= 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

bool Peer::fill() {
    std::array<char, 16384> chunk{};
    errno = 0;
    const ssize_t size = tls_ ? SSL_read(tls_.get(), chunk.data(), chunk.size())
                              : recv(socket_.get(), chunk.data(), chunk.size(), 0);
    if (size <= 0 && errno == EAGAIN)
        throw std::runtime_error("the client sends nothing, and does not hang up");
    if (size > 0) buffer_.append(chunk.data(), size);
    return size > 0;
}

std::optional<std::string> Peer::read_until(std::string_view delimiter) {
    while (buffer_.find(delimiter) == std::string::npos) {
        if (!fill()) return std::nullopt;
    }
    std::optional<std::string> text = read(buffer_.find(delimiter));
    read(delimiter.size());
    return text;
}

std::optional<std::string> Peer::read(std::size_t size) {
    while (buffer_.size() < size) {
        if (!fill()) return std::nullopt;
    }
    std::string text = buffer_.substr(0, size);
    buffer_.erase(0, size);
    return text;
}

std::string Peer::read_to_end() {
    while (fill()) {
    }
    return std::exchange(buffer_, {});
}

void Peer::close() {
    tls_.reset();
    socket_ = Descriptor{-1};
}

Port::Port(Kind kind)
    : socket_(socket(kind != Kind::ipv6 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    std::signal(SIGPIPE, SIG_IGN);
    sockaddr_in ipv4{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    sockaddr_in6 ipv6{AF_INET6, 0, 0, in6addr_loopback};
    auto* address =
        kind != Kind::ipv6 ? reinterpret_cast<sockaddr*>(&ipv4) : reinterpret_cast<sockaddr*>(&ipv6);
    socklen_t size = kind != Kind::ipv6 ? sizeof ipv4 : sizeof ipv6;
    if (bind(socket_.get(), address, size) != 0 || getsockname(socket_.get(), address, &size) != 0) {
        throw std::system_error(errno, std::generic_category(), "bind");
    }
    number_ = ntohs(kind != Kind::ipv6 ? ipv4.sin_port : ipv6.sin6_port);
    // Set only after the port is ours, this lets a program that we start listen on it.
    const int on = 1;
    setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (kind != Kind::refusing) listen(socket_.get(), SOMAXCONN);
}

Peer Port::accept() const {
    if (!readable(socket_.get(), patience_seconds)) throw std::runtime_error("the client does not connect");
    return Peer{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
}

bool Port::has_caller() const { return readable(socket_.get(), 0); }

std::string Port::url(std::string_view scheme, std::string_view host) const {
    return fmt::format("{}://{}:{}", scheme, host, number_);
}

}  // namespace lodeminer::test
