#include "monitor/text_commands.hpp"

#include "monitor/text_records.hpp"
#include "support/text.hpp"

namespace lodeminer::monitor {
namespace {

std::string_view up_to(std::string_view text, std::string_view separators) {
    return text.substr(0, text.find_first_of(separators));
}

TextReply reply(std::string text) { return {.bytes = std::move(text) + '\0'}; }

TextReply verdict(bool done) { return reply(done ? "ok|" : "fail|"); }

}  // namespace

struct TextCommands::Request {
    std::string_view command;
    std::string_view argument;
    bool from_web = false;

    bool controls() const { return command == "switchpool" || command == "seturl" || command == "quit"; }

    // An argument that is no number becomes an index that nothing has.
    std::optional<std::size_t> index() const {
        if (argument.empty()) return std::nullopt;
        return parse_decimal<std::size_t>(argument).value_or(SIZE_MAX);
    }
};

TextCommands::TextCommands(SnapshotSource snapshot, Rig rig, Log log)
    : snapshot_(std::move(snapshot)), rig_(std::move(rig)), log_(std::move(log)) {}

TextReply TextCommands::answer(std::string_view request, Access access) {
    const Request parsed = parse(request);
    // Any web page can make a browser send a GET to this port.
    const bool may_control = access == Access::control && !parsed.from_web;
    if (parsed.controls()) return may_control ? control(parsed) : refuse(parsed);
    std::optional<std::string> records = report(parsed, may_control);
    return records ? reply(std::move(*records)) : TextReply{};
}

TextCommands::Request TextCommands::parse(std::string_view text) {
    using namespace std::string_view_literals;
    constexpr auto get = "GET /"sv;
    text = up_to(text, "\r\n\0"sv);
    Request request{.from_web = text.starts_with(get)};
    if (request.from_web) text = up_to(text.substr(get.size()), " ?");
    const std::string_view separators = request.from_web ? "/|" : "|";
    request.command = up_to(text, separators);
    if (request.command != text)
        request.argument = up_to(text.substr(request.command.size() + 1), separators);
    return request;
}

std::optional<std::string> TextCommands::report(const Request& request, bool may_control) const {
    if (request.command == "summary") return summary_record(snapshot_());
    if (request.command == "threads") return thread_records(snapshot_());
    if (request.command == "pool") return pool_record(snapshot_(), request.index());
    if (request.command == "histo") return history_records(snapshot_(), request.index());
    if (request.command == "hwinfo") return hardware_records(snapshot_(), read_host_info());
    if (request.command != "help") return std::nullopt;
    return fmt::format("summary\nthreads\npool\nhisto\nhwinfo\n{}|",
                       may_control ? "seturl\nswitchpool\nquit\n" : "");
}

TextReply TextCommands::control(const Request& request) const {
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

TextReply TextCommands::refuse(const Request& request) {
    if (!std::exchange(refusal_explained_, true)) {
        log_.warning(
            "API: refused '{}', which needs --api-remote or --api-allow W:ADDRESS and never works "
            "through GET; further refusals are not logged",
            request.command);
    }
    return verdict(false);
}

}  // namespace lodeminer::monitor
