#pragma once

#include <functional>
#include <string>

#include "monitor/network.hpp"
#include "monitor/rig.hpp"
#include "monitor/snapshot.hpp"
#include "monitor/text_request.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

struct TextReply {
    std::string bytes;                 // none for an unknown command
    std::function<void()> afterwards;  // if set, to be called once they have been sent
};

// The commands of the text API, without any I/O.
class TextCommands {
public:
    TextCommands(SnapshotSource snapshot, Rig rig, Log log);

    TextReply answer(std::string_view text, Access access);

private:
    // Nothing for an unknown command.
    std::optional<TextReply> obey(const TextRequest& request, Access access);
    std::optional<std::string> report(const TextRequest& request, bool may_control) const;
    TextReply control(const TextRequest& request) const;
    TextReply refuse(const TextRequest& request);

    SnapshotSource snapshot_;
    Rig rig_;
    Log log_;
    bool refusal_explained_ = false;
};

}  // namespace lodeminer::monitor
