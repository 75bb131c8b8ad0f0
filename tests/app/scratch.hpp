#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace lodeminer::test {

// A folder that lasts as long as this does.
class Scratch {
public:
    Scratch() : folder_(std::filesystem::temp_directory_path() / "lodeminer-XXXXXX") {
        if (mkdtemp(folder_.data()) == nullptr)
            throw std::system_error(errno, std::generic_category(), "mkdtemp");
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    std::string path(const std::string& name) const { return folder_ + '/' + name; }

    // Returns the file's path.
    std::string write(const std::string& name, std::string_view text) const {
        std::ofstream{path(name), std::ios::binary} << text;
        return path(name);
    }

private:
    std::string folder_;
};

}  // namespace lodeminer::test
