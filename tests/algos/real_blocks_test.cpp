#include <gtest/gtest.h>

#include "tests/algos/vectors.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

Digest checked_digest(const Json& block) {
    const auto transactions = block.has("transactions") ? transactions_of(block["transactions"]) : nullptr;
    const Header header{bytes_of(block["header"])};
    const Solution solution = find_algorithm(block["algo"].string())->hash(header, transactions.get());
    EXPECT_EQ(solution, (Solution{header, Digest::from_bytes(bytes_of(block["digest"]))}))
        << block["coin"].string();
    return solution.digest;
}

// The blocks were gathered from other projects, so they are not part of this one.
TEST(RealBlocks, HashAsOnTheirChains) {
    const std::filesystem::path path = source_dir() / "../shared/vectors/blocks.json";
    if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
    const Json file = Json::parse(read_file(path));
    for (const Json& block : file["blocks"].items()) {
        EXPECT_TRUE(
            Target::from_compact(Header{bytes_of(block["header"])}.bits()).met_by(checked_digest(block)));
    }
    for (const Json& block : file["unmined_genesis"].items()) {
        EXPECT_EQ(checked_digest(block).display_hex(), block["block_id"].string());
    }
}

}  // namespace
}  // namespace lodeminer::test
