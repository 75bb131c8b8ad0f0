#include "tests/pool/support/scripts.hpp"

#include "lodeminer/hex.hpp"
#include "support/text.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

const Json& recordings() {
    static const Json data = read_data("stratum.json");
    return data;
}

}  // namespace

Json with(const Json& array, std::size_t index, const Json& value) {
    std::vector<Json> items = array.items();
    items.resize(std::max(items.size(), index + 1));
    items[index] = value;
    return Json::array(items);
}

Json with(const Json& object, std::string_view key, const Json& value) {
    Json::Members members = object.members();
    members.emplace_back(key, value);
    return Json::object(members);
}

Json notify_params(const std::string& job_id, bool clean) {
    const Json params = recordings()["vectors"][0]["notify_params"];
    const std::string coinbase2 = to_hex(Bytes{job_id.begin(), job_id.end()}) + params[3].string();
    return with(with(with(params, 0, job_id), 3, coinbase2), 8, clean);
}

Json StratumScript::next() {
    const std::optional<std::string> line = peer_.read_until("\n");
    if (!line) throw std::runtime_error("the client hung up");
    return Json::parse(*line);
}

Json StratumScript::expect(std::string_view method) {
    Json message = next();
    if (message["method"] != method)
        throw std::runtime_error(fmt::format("not {}: {}", method, message.dump()));
    return message;
}

void StratumScript::reply(const Json& request, const Json& result, const Json& error) {
    peer_.send(Json::object({{"id", request["id"]}, {"result", result}, {"error", error}}).dump() + '\n');
}

void StratumScript::call(std::string_view method, const Json& params, const Json& id) {
    peer_.send(Json::object({{"id", id}, {"method", method}, {"params", params}}).dump() + '\n');
}

void StratumScript::subscribe(const std::string& extranonce1, unsigned extranonce2_size) {
    const Json subscriptions = Json::array({Json::array({"mining.notify", "ticket"})});
    reply(expect("mining.subscribe"), Json::array({subscriptions, extranonce1, extranonce2_size}));
}

void StratumScript::authorize() {
    reply(expect("mining.authorize"), true);
    reply(expect("mining.extranonce.subscribe"), true);
}

JobPointer StratumScript::give_job(Rig& rig, const Json& params) {
    call("mining.notify", params);
    return rig.next_job();
}

JobPointer StratumScript::start(Rig& rig, const std::string& extranonce1) {
    subscribe(extranonce1);
    authorize();
    return give_job(rig);
}

void StratumScript::sync() {
    call("mining.ping", Json::array({}), "sync");
    if (const Json message = next(); message["id"] != "sync")
        throw std::runtime_error("unexpected: " + message.dump());
}

std::optional<HttpCall> HttpCall::read(Peer peer) {
    HttpCall call{std::move(peer)};
    std::optional<std::string> line = call.peer.read_until("\r\n");
    call.target = line.value_or("");
    while ((line = call.peer.read_until("\r\n")) && !line->empty()) {
        const std::size_t colon = line->find(':');
        call.headers[lower_case(line->substr(0, colon))] = trimmed(line->substr(colon + 1));
    }
    const auto content = line ? call.peer.read(std::stoul(call.headers.at("content-length"))) : std::nullopt;
    if (!content) return std::nullopt;
    call.body = Json::parse(*content);
    return call;
}

void HttpCall::respond(int status, std::string_view content, std::string_view extra_headers) {
    peer.send(fmt::format("HTTP/1.1 {} Status\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", status,
                          content.size(), extra_headers, content));
    peer.close();
}

void HttpCall::reply(const Json& result, std::string_view extra_headers) {
    respond(200, Json::object({{"result", result}, {"error", nullptr}, {"id", body["id"]}}).dump(),
            extra_headers);
}

void HttpCall::fail(int code, std::string_view message) {
    const Json error = Json::object({{"code", code}, {"message", message}});
    respond(500, Json::object({{"result", nullptr}, {"error", error}, {"id", body["id"]}}).dump());
}

HttpCall HttpScript::next(std::string_view text) {
    const auto matches = [&](const HttpCall& call) {
        return (call.target + call.body.dump()).find(text) != std::string::npos;
    };
    while (std::ranges::none_of(waiting_, matches)) {
        Peer peer = port_.accept();
        if (certificate_ != nullptr && !peer.start_tls(*certificate_)) continue;
        if (std::optional<HttpCall> call = HttpCall::read(std::move(peer)))
            waiting_.push_back(std::move(*call));
    }
    const auto found = std::ranges::find_if(waiting_, matches);
    HttpCall call = std::move(*found);
    waiting_.erase(found);
    return call;
}

Json getwork_result(u8 root, u8 block, u32 seconds_later) {
    const Json recorded = recordings()["getwork"][0];
    std::string data = recorded["data"].string();
    data.replace(2 * Header::previous_block_offset, 2, fmt::format("{:02x}", block));
    data.replace(2 * Header::merkle_root_offset, 2, fmt::format("{:02x}", root));
    data.replace(2 * Header::time_offset, 8, fmt::format("{:08x}", 0x6b38fae8 + seconds_later));
    return Json::object({{"data", data}, {"target", recorded["target"]}});
}

Json block_template(u32 height) {
    const auto transaction = [](std::string_view data, char id) {
        return Json::object({{"data", data}, {"txid", std::string(64, id)}, {"hash", std::string(64, id)}});
    };
    return Json::object({
        {"version", 0x20000602},
        {"rules", Json::array({"csv", "!segwit", "taproot"})},
        {"previousblockhash", fmt::format("{:064x}", height - 1)},
        {"transactions", Json::array({transaction("0100000011", '1'), transaction("0100000022", '2')})},
        {"coinbaseaux", Json::object({{"flags", ""}})},
        {"coinbasevalue", 5'000'000'000},
        {"target", "00000000ffff" + std::string(52, '0')},
        {"curtime", 0x6b38fae8},
        {"bits", "1d00ffff"},
        {"height", height},
    });
}

}  // namespace lodeminer::test
