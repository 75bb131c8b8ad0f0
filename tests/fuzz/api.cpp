// The text API, and the other text that reaches the monitor from outside.
#include "monitor/text_commands.hpp"
#include "tests/fuzz/fuzz.hpp"

void lodeminer::test::fuzz(std::string_view input) {
    using namespace monitor;
    bool controlled = false;
    Rig rig;
    rig.switch_pool = [&](std::optional<std::size_t>) { return controlled = true; };
    rig.set_url = [&](const std::string&) { return controlled = true; };
    rig.quit = [&] { controlled = true; };
    Snapshot snapshot;
    snapshot.rig.workers.resize(2);
    snapshot.rig.pools.resize(2, {.name = std::string{input}});
    snapshot.cards = group_by_card(snapshot.rig, [](const GpuInfo&) { return CardReading{}; });

    TextCommands commands{[&] { return snapshot; }, rig, Log{[](LogLevel, std::string_view) {}}};
    for (const Access access : {Access::read, Access::control}) {
        if (const TextReply reply = commands.answer(input, access); reply.afterwards) reply.afterwards();
        if (controlled && (access == Access::read || input.starts_with("GET "))) {
            throw std::logic_error("a command was obeyed without leave");
        }
    }
    TextRequest::is_unfinished(input, input.size() % 2 == 0);
    is_public_name(input);
    names_loopback(input);
}
