#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace lodeminer::test {

// A command line, split at its blanks.
inline std::vector<std::string> words_of(const std::string& line) {
    std::istringstream stream{line};
    return {std::istream_iterator<std::string>{stream}, {}};
}

}  // namespace lodeminer::test
