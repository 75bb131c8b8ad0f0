#pragma once

#include <optional>
#include <string_view>

namespace lodeminer::monitor {

// What a client of the text API has sent: COMMAND[|ARGUMENT[|]], or GET /COMMAND[/ARGUMENT] alone or as an
// HTTP request. It points into the text.
struct TextRequest {
    explicit TextRequest(std::string_view text);

    // Whether more of it is to be expected. Clients need not end the line, but a person types it key by key:
    // `came_at_once` tells them apart.
    static bool is_unfinished(std::string_view text, bool came_at_once);

    bool controls() const { return command == "switchpool" || command == "seturl" || command == "quit"; }
    // An argument that is no number becomes an index that nothing has.
    std::optional<std::size_t> index() const;

    std::string_view command;
    std::string_view argument;
    bool is_get = false;
    bool is_http = false;
    // A browser may have sent it for a page of another site.
    bool is_from_page = false;
};

}  // namespace lodeminer::monitor
