#pragma once

#include <string_view>

namespace lodeminer {

// Such as "1.2.0".
std::string_view version();

}  // namespace lodeminer
