#pragma once

#include <string>
#include <string_view>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// Lower case, in memory order.
std::string to_hex(ByteView bytes);

// Either case. Throws std::invalid_argument, naming the fault, for an odd length or a stray character.
Bytes from_hex(std::string_view hex);

}  // namespace lodeminer
