#include "monitor/text_commands.hpp"

#include "monitor/text_records.hpp"

namespace lodeminer::monitor {
namespace {

TextReply reply(std::string text) { return {.bytes = std::move(text)}; }

TextReply verdict(bool done) { return reply(done ? "ok|" : "fail|"); }

// The last two headers keep a page from loading the reply as a script or an image.
TextReply http_reply(std::string_view status, std::string_view body) {
    return reply(
        fmt::format("HTTP/1.1 {}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n"
                    "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
                    "Cross-Origin-Resource-Policy: same-origin\r\n\r\n{}",
                    status, body.size(), body));
}

}  // namespace

TextCommands::TextCommands(SnapshotSource snapshot, Rig rig, Log log)
    : snapshot_(std::move(snapshot)), rig_(std::move(rig)), log_(std::move(log)) {}

TextReply TextCommands::answer(std::string_view text, Access access) {
    const TextRequest request{text};
    if (request.is_from_page)
        return http_reply("403 Forbidden", "Ask for this server by its address, and not from a web page.\n");
    std::optional<TextReply> answer = obey(request, access);
    if (request.is_http)
        return answer ? http_reply("200 OK", answer->bytes) : http_reply("404 Not Found", "");
    if (answer) answer->bytes += '\0';
    return answer.value_or(TextReply{});
}

std::optional<TextReply> TextCommands::obey(const TextRequest& request, Access access) {
    // Any web page can make a browser send a GET to this port.
    const bool may_control = access == Access::control && !request.is_get;
    if (request.controls()) return may_control ? control(request) : refuse(request);
    return report(request, may_control).transform(reply);
}

std::optional<std::string> TextCommands::report(const TextRequest& request, bool may_control) const {
    if (request.command == "summary") return summary_record(snapshot_());
    if (request.command == "threads") return thread_records(snapshot_());
    if (request.command == "pool") return pool_record(snapshot_(), request.index());
    if (request.command == "histo") return history_records(snapshot_(), request.index());
    if (request.command == "hwinfo") return hardware_records(snapshot_(), read_host_info());
    if (request.command != "help") return std::nullopt;
    return fmt::format("summary\nthreads\npool\nhisto\nhwinfo\n{}|",
                       may_control ? "seturl\nswitchpool\nquit\n" : "");
}

TextReply TextCommands::control(const TextRequest& request) const {
    if (request.command == "switchpool") return verdict(rig_.switch_pool(request.index()));
    if (request.command == "seturl") {
        // As in ccminer, no URL means the next pool.
        return verdict(request.argument.empty() ? rig_.switch_pool(std::nullopt)
                                                : rig_.set_url(std::string{request.argument}));
    }
    TextReply farewell = reply("bye|");
    farewell.afterwards = rig_.quit;
    return farewell;
}

TextReply TextCommands::refuse(const TextRequest& request) {
    if (!std::exchange(refusal_explained_, true)) {
        log_.warning(
            "API: refused '{}', which needs --api-remote or --api-allow W:ADDRESS and never works "
            "through GET; further refusals are not logged",
            request.command);
    }
    return verdict(false);
}

}  // namespace lodeminer::monitor
