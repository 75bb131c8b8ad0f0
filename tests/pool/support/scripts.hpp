#pragma once

#include <list>
#include <map>
#include <ostream>

#include "support/json.hpp"
#include "tests/pool/support/rig.hpp"
#include "tests/pool/support/sockets.hpp"

namespace lodeminer {

// For GoogleTest's messages.
inline std::ostream& operator<<(std::ostream& stream, const Json& json) { return stream << json.dump(); }

}  // namespace lodeminer

// The lines that a pool or a node would speak.
namespace lodeminer::test {

// A copy of an array or an object with one entry changed or added.
Json with(const Json& array, std::size_t index, const Json& value);
Json with(const Json& object, std::string_view key, const Json& value);

// A recorded job under another id. Its coinbase differs with the id.
Json notify_params(const std::string& job_id, bool clean = true);

class StratumScript {
public:
    explicit StratumScript(Peer peer) : peer_(std::move(peer)) {}

    Peer& peer() { return peer_; }

    Json next();
    // The client's next message, which must call `method`.
    Json expect(std::string_view method);
    void reply(const Json& request, const Json& result, const Json& error = nullptr);
    void call(std::string_view method, const Json& params, const Json& id = nullptr);

    void subscribe(const std::string& extranonce1 = "81000001", unsigned extranonce2_size = 4);
    void authorize();
    // Sends a job, and returns it as the devices get it.
    JobPointer give_job(Rig& rig, const Json& params = notify_params("1"));
    // All three of those.
    JobPointer start(Rig& rig, const std::string& extranonce1 = "81000001");
    // Returns once the client has read all that was sent. Throws if it has sent anything meanwhile.
    void sync();

private:
    Peer peer_;
};

// One request, on a connection that is closed after the answer.
struct HttpCall {
    Peer peer;
    std::string target;
    std::map<std::string, std::string> headers;  // names in lower case
    Json body;

    // Nothing if the client hangs up first.
    static std::optional<HttpCall> read(Peer peer);

    // `extra_headers` are whole lines.
    void respond(int status, std::string_view content, std::string_view extra_headers = "");
    void reply(const Json& result, std::string_view extra_headers = "");
    void fail(int code, std::string_view message);
};

class HttpScript {
public:
    explicit HttpScript(const Certificate* certificate = nullptr) : certificate_(certificate) {}

    const Port& port() const { return port_; }
    std::string url() const { return port_.url(certificate_ != nullptr ? "https" : "http"); }

    // The next request whose first line or body holds `text`. Others are kept for later calls.
    HttpCall next(std::string_view text);

private:
    const Certificate* certificate_;
    Port port_;
    std::list<HttpCall> waiting_;
};

// A recorded getwork result, with a merkle root and a previous block of the test's choosing.
Json getwork_result(u8 root = 0, u8 block = 0, u32 seconds_later = 0);

// A DigiByte-like template with two transactions, whose previous block goes by the height.
Json block_template(u32 height = 1000);

}  // namespace lodeminer::test
