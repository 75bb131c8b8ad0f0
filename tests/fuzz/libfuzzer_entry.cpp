#include <cstdint>

#include "tests/fuzz/fuzz.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    lodeminer::test::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
