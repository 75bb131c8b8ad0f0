// Without libFuzzer, a target is a test that runs the files named: its seeds and its past findings.
#include <iostream>
#include <span>

#include "tests/fuzz/fuzz.hpp"
#include "tests/support/data.hpp"

int main(int argc, char** argv) {
    for (const char* path : std::span{argv + 1, argv + argc}) {
        std::cout << path << '\n' << std::flush;
        lodeminer::test::fuzz(lodeminer::test::read_file(path));
    }
    return argc > 1 ? 0 : 1;
}
