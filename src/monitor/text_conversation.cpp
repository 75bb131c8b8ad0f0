#include "monitor/text_conversation.hpp"

namespace lodeminer::monitor {
namespace {

constexpr std::size_t max_header_size = 32 * 1024;

class TextConversation final : public Conversation {
public:
    TextConversation(TextCommands& commands, Access access) : commands_(commands), access_(access) {}

    bool talk(std::string& input, std::string& output, Time /*now*/) override {
        const std::size_t seen_before = std::exchange(seen_, input.size());
        if (input.size() == seen_before) return true;
        if (std::min(input.find('\n'), input.size()) > max_text_request_size ||
            input.size() > max_header_size)
            return false;
        if (TextRequest::is_unfinished(input, seen_before == 0)) return true;
        on_end_of_input(input, output);
        return false;
    }

    void on_end_of_input(const std::string& input, std::string& output) override {
        if (!input.empty()) reply_ = commands_.answer(input, access_);
        output = reply_.bytes;
    }

    void on_hang_up() override {
        if (reply_.afterwards) reply_.afterwards();
    }

private:
    TextCommands& commands_;
    Access access_;
    std::size_t seen_ = 0;
    TextReply reply_;
};

}  // namespace

TcpServer::Greeter text_api(AccessPolicy policy, TextCommands commands) {
    return [policy = std::move(policy),
            commands = std::move(commands)](const std::string& client_address) mutable {
        const Access access = policy.access_of(client_address);
        return access == Access::none ? nullptr : std::make_unique<TextConversation>(commands, access);
    };
}

}  // namespace lodeminer::monitor
