#pragma once

#include <string_view>

#include "pool/settings.hpp"

namespace lodeminer::test {

// Runs the whole pool side, with no network, against a server whose words are `input`, and sends a share for
// each job. The first byte picks the algorithm and some options. The rest is cut at each '~' into pieces:
// what one read from a stream gives, or one HTTP reply as `name:value` lines and a body that starts at the
// first
// '{'. A piece of "!" is a broken connection.
void run_against(std::string_view url, pool::Settings settings, std::string_view input);

}  // namespace lodeminer::test
