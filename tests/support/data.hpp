#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/json.hpp"

namespace lodeminer::test {

// The checkout: $LODEMINER_SOURCE_DIR, for test programs that run on another machine, or where they were
// built.
std::filesystem::path source_dir();

// Throws if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

// A file in tests/data.
Json read_data(std::string_view name);

}  // namespace lodeminer::test
