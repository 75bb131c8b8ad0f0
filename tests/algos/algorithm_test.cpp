#include <gtest/gtest.h>

#include <set>

#include "algos/common/cpu_device.hpp"
#include "lodeminer/hex.hpp"
#include "tests/algos/vectors.hpp"
#include "tests/support/data.hpp"

namespace lodeminer::test {
namespace {

TEST(Algorithms, GiveTheirKnownAnswers) {
    for (const Algorithm& algorithm : algorithms()) {
        SCOPED_TRACE(algorithm.name);
        for (const auto& [puzzle, answer] : digest_vectors(algorithm)) {
            EXPECT_EQ(algorithm.hash(puzzle.header, puzzle.transactions.get()), answer);
        }
    }
}

TEST(Algorithms, FollowTheirPoolsConventions) {
    for (const Json& share : read_data("stratum.json")["vectors"].items()) {
        SCOPED_TRACE(share["name"].string());
        const Conventions& conventions = find_algorithm(share["algo"].string())->conventions;
        EXPECT_EQ(conventions.difficulty_factor, share["difficulty_factor"].number());

        const Json notify = share["notify_params"];
        Digest root = conventions.coinbase_hash(bytes_of(share["coinbase"]));
        for (const Json& branch : notify[notify.items().size() - 5].items()) {
            root = conventions.merkle_parent(root, Digest::from_bytes(bytes_of(branch)));
        }
        EXPECT_EQ(to_hex(root.bytes), share["merkle_root"].string());
    }
}

TEST(Algorithms, AreFoundByAnyNameInAnyCase) {
    std::set<std::string_view> names;
    for (const Algorithm& algorithm : algorithms()) {
        EXPECT_TRUE(names.insert(algorithm.name).second);
        for (const std::string_view alias : algorithm.aliases) EXPECT_TRUE(names.insert(alias).second);
    }
    EXPECT_EQ(find_algorithm("PHI1612")->name, "phi");
    EXPECT_EQ(find_algorithm("Myr-GR")->name, "myr-gr");
    EXPECT_EQ(find_algorithm("skein3"), nullptr);
}

TEST(Algorithms, TakeALongHeaderOnlyWhereTheirPoolsSendOne) {
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.conventions.header_roots) continue;
        EXPECT_THROW(algorithm.hash(Header{Bytes(144)}), std::invalid_argument) << algorithm.name;
    }
}

TEST(Zr5, DerivesTheFieldWhateverItHeld) {
    const Algorithm& zr5 = *find_algorithm("zr5");
    for (const auto& [puzzle, answer] : digest_vectors(zr5)) {
        const Header spoiled = puzzle.header.with_version(puzzle.header.version() ^ 0x5a5a0000);
        EXPECT_EQ(zr5.hash(spoiled, puzzle.transactions.get()), answer);
    }
}

TEST(Zr5, RefusesTheFlagWithoutUsableTransactions) {
    const Algorithm& zr5 = *find_algorithm("zr5");
    const Header flagged = Header{}.with_version(0x8001);
    EXPECT_THROW(zr5.hash(flagged), std::invalid_argument);
    const Transactions too_short{Bytes(3)};
    EXPECT_THROW(zr5.hash(flagged, &too_short), std::invalid_argument);

    Scanner scanner{open_cpu()};
    Transactions one_too_short(1000, Bytes(60));
    one_too_short.emplace_back(3);
    for (const Transactions& transactions : {Transactions{}, one_too_short}) {
        const Puzzle puzzle{flagged, {}, std::make_shared<Transactions>(transactions)};
        EXPECT_THROW(solutions_of(zr5, scanner, puzzle, {0, 1}), std::invalid_argument);
    }
}

}  // namespace
}  // namespace lodeminer::test
