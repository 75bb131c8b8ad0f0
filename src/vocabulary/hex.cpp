#include "lodeminer/hex.hpp"

#include <charconv>
#include <stdexcept>

namespace lodeminer {

std::string to_hex(ByteView bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const u8 byte : bytes) {
        hex += digits[byte >> 4];
        hex += digits[byte & 15];
    }
    return hex;
}

Bytes from_hex(std::string_view hex) {
    const auto stray_character_at = [](std::ptrdiff_t index) {
        return std::invalid_argument("character " + std::to_string(index + 1) + " is not a hex digit");
    };
    Bytes bytes((hex.size() + 1) / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const std::string_view pair = hex.substr(2 * i, 2);
        const char* stop = std::from_chars(pair.data(), pair.data() + pair.size(), bytes[i], 16).ptr;
        if (stop != pair.data() + pair.size()) throw stray_character_at(stop - hex.data());
    }
    if (hex.size() % 2 != 0) {
        throw std::invalid_argument("odd number of hex digits (" + std::to_string(hex.size()) + ")");
    }
    return bytes;
}

}  // namespace lodeminer
