#pragma once

#include <string_view>

namespace lodeminer::test {

// Each target defines this. It returns for any input; an exception or a crash is a finding.
void fuzz(std::string_view input);

}  // namespace lodeminer::test
