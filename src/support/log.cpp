#include "support/log.hpp"

namespace lodeminer {

std::string printable(std::string_view text) {
    std::string safe;
    for (const char character : text) {
        if (character >= ' ' && character <= '~') {
            safe += character;
        } else {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(character));
        }
    }
    return safe;
}

void Log::write(LogLevel level, std::string_view message) const {
    const bool cut = message.size() > max_message_size;
    sink_(level, printable(message.substr(0, max_message_size)) + (cut ? "..." : ""));
}

}  // namespace lodeminer
