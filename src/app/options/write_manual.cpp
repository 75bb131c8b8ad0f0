#include <fstream>
#include <iostream>
#include <span>

#include "app/options/manual.hpp"

// Run by the build.
int main(int argc, char** argv) {
    using namespace lodeminer::app;
    const std::span arguments{argv, static_cast<std::size_t>(argc)};
    if (arguments.size() != 4) {
        std::cerr << "usage: write_manual MAN_PAGE BASH_COMPLETION MARKDOWN\n";
        return 1;
    }
    const auto write = [](const char* path, const std::string& text) {
        return (std::ofstream{path} << text << std::flush).good();
    };
    const bool written = write(arguments[1], man_page()) && write(arguments[2], bash_completion()) &&
                         write(arguments[3], markdown_reference());
    return written ? 0 : 1;
}
