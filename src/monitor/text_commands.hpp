#pragma once

#include <functional>
#include <string>

#include "monitor/network.hpp"
#include "monitor/rig.hpp"
#include "monitor/snapshot.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

struct TextReply {
    std::string bytes;                 // ending in NUL; none for an unknown command
    std::function<void()> afterwards;  // if set, to be called once they have been sent
};

// The commands of the text API, without any I/O.
class TextCommands {
public:
    TextCommands(SnapshotSource snapshot, Rig rig, Log log);

    // `request` is COMMAND[|ARGUMENT[|]] or GET /COMMAND[/ARGUMENT], with or without a line ending.
    TextReply answer(std::string_view request, Access access);

private:
    struct Request;

    static Request parse(std::string_view text);
    std::optional<std::string> report(const Request& request, bool may_control) const;
    TextReply control(const Request& request) const;
    TextReply refuse(const Request& request);

    SnapshotSource snapshot_;
    Rig rig_;
    Log log_;
    bool refusal_explained_ = false;
};

}  // namespace lodeminer::monitor
