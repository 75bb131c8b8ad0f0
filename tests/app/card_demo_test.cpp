#include <gmock/gmock.h>

#include "program.hpp"

namespace lodeminer::test {
namespace {

// $LODEMINER_PROGRAM is for a test program that runs on another machine.
std::string real_program() {
    const char* path = std::getenv("LODEMINER_PROGRAM");
    return path != nullptr ? path : LODEMINER_REAL_PROGRAM;
}

TEST(CardDemo, GetsSharesAcceptedAndNoneRejected) {
    Program listing{"-n", {}, real_program()};
    if (listing.exit_code() != 0) GTEST_SKIP() << listing.errors();
    for (const std::string algorithm : {"skein", "whirlpoolx", "zr5", "phi", "phi2"}) {
        Program demo{"--demo --http 0 --shares-limit 8 --time-limit 100 -a " + algorithm, {}, real_program()};
        EXPECT_EQ(demo.exit_code(), 0);
        EXPECT_THAT(demo.output(), testing::ContainsRegex("Demo summary: .*, 8 accepted, 0 rejected"));
        EXPECT_EQ(demo.count("CPU") + demo.count("failed"), 0U) << demo.output();
    }
}

}  // namespace
}  // namespace lodeminer::test
