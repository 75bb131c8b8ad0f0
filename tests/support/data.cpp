#include "tests/support/data.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace lodeminer::test {

std::filesystem::path source_dir() {
    const char* moved = std::getenv("LODEMINER_SOURCE_DIR");
    return moved != nullptr ? moved : LODEMINER_SOURCE_DIR;
}

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file{path, std::ios::binary};
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

Json read_data(std::string_view name) { return Json::parse(read_file(source_dir() / "tests/data" / name)); }

}  // namespace lodeminer::test
