#pragma once

#include <string>
#include <string_view>

namespace lodeminer::pool {

// A server's `text` without `password`, which it may have echoed, plainly or as a JSON string. A password of
// under four characters is a placeholder such as "x", and is left.
std::string conceal(std::string_view text, std::string_view password);

}  // namespace lodeminer::pool
