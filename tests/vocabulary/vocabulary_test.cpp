#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

#include "lodeminer/chain.hpp"
#include "lodeminer/digest.hpp"
#include "lodeminer/header.hpp"
#include "lodeminer/hex.hpp"
#include "lodeminer/nonce_range.hpp"

namespace lodeminer {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Hex, RoundTrips) {
    EXPECT_TRUE(rc::check([](const Bytes& bytes) { RC_ASSERT(from_hex(to_hex(bytes)) == bytes); }));
}

TEST(Hex, ReadsEitherCase) { EXPECT_EQ(from_hex("00aBFf"), (Bytes{0, 0xab, 0xff})); }

TEST(Hex, NamesTheFault) {
    EXPECT_THAT([] { from_hex("abc"); }, ThrowsMessage<std::invalid_argument>(HasSubstr("odd number")));
    EXPECT_THAT([] { from_hex("ab0x"); }, ThrowsMessage<std::invalid_argument>(HasSubstr("character 4")));
    EXPECT_THAT([] { from_hex("-1"); }, ThrowsMessage<std::invalid_argument>(HasSubstr("character 1")));
}

TEST(Target, DifficultyOneIsBitcoinsFirstTarget) {
    EXPECT_EQ(Target::from_difficulty(1).limit.display_hex(), "00000000ffff" + std::string(52, '0'));
    EXPECT_EQ(Target::from_compact(0x1d00ffff), Target::from_difficulty(1));
}

TEST(Target, DividesAllItsBits) {
    EXPECT_EQ(Target::from_difficulty(7).limit.display_hex(),
              "0000000024922492492492492492492492492492492492492492492492492492");
}

TEST(Target, IsCappedAndFloored) {
    EXPECT_EQ(Target::from_difficulty(1e-300).limit.display_hex(), std::string(64, 'f'));
    EXPECT_EQ(Target::one_in(1).limit.display_hex(), std::string(64, 'f'));
    EXPECT_EQ(Target::from_difficulty(1e300).limit, Digest{});
}

TEST(Target, RefusesNonsense) {
    for (const double difficulty : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
        EXPECT_THROW(Target::from_difficulty(difficulty), std::invalid_argument);
    }
    for (const u32 bits : {0U, 0x1d80ffffU, 0x2200ffffU, 0x01003456U}) {
        EXPECT_THROW(Target::from_compact(bits), std::invalid_argument);
    }
}

TEST(Target, KeepsItsDifficulty) {
    EXPECT_TRUE(rc::check([](u32 mantissa) {
        const double difficulty = std::ldexp(mantissa + 1.0, *rc::gen::inRange(-30, 40));
        RC_ASSERT(std::abs(Target::from_difficulty(difficulty).difficulty() / difficulty - 1) < 1e-14);
    }));
}

TEST(Target, ComparesAsAnExplorerReads) {
    EXPECT_TRUE(rc::check([](const std::array<u8, 32>& bytes, u8 other) {
        const Target target{Digest{bytes}};
        Digest digest{bytes};
        RC_ASSERT(target.met_by(digest));
        digest.bytes[*rc::gen::inRange<std::size_t>(0, 32)] = other;
        RC_ASSERT(target.met_by(digest) == (digest.display_hex() <= target.limit.display_hex()));
    }));
}

TEST(Header, HasOneOfTwoSizes) {
    EXPECT_TRUE(Header{Bytes(144)}.extended());
    EXPECT_THROW(Header{Bytes(81)}, std::invalid_argument);
    EXPECT_EQ(to_hex(Header{}.with_nonce(0x01020304).bytes().subspan(76)), "04030201");
}

TEST(NonceRange, EndsAfterTheLastNonce) {
    NonceRange range{0xfffffffe, NonceRange::nonce_count};
    EXPECT_TRUE(range.take(1000).contains(0xffffffff));
    EXPECT_TRUE(range.empty());
}

constexpr Stage a{.name = "a", .output_bytes = 64};
constexpr Stage b{.name = "b", .output_bytes = 64};
constexpr Stage c{.name = "c", .output_bytes = 64};
constexpr Stage d{.name = "d", .output_bytes = 64};
constexpr Stage short_hash{.name = "short", .output_bytes = 32};
constexpr Stage fold{.name = "fold", .takes_any_input = false, .output_bytes = 32};

TEST(Chain, NumbersOrdersLexicographically) {
    constexpr Step step = in_any_order({a, b, c, d});
    EXPECT_EQ(step.route_for(1), (Route{a, b, d, c}));
    EXPECT_EQ(step.route_for(24 + 9), (Route{b, c, d, a}));
    EXPECT_EQ(step.route_for(23), (Route{d, c, b, a}));
}

template <auto Steps>
constexpr bool compiles =
    requires { typename std::bool_constant<(static_cast<void>(Chain{Steps()}), true)>; };

TEST(Chain, ThatNoKernelCouldRunDoesNotCompile) {
    using Two = std::array<Step, 2>;
    EXPECT_TRUE(compiles<[] { return Two({short_hash, if_bit(3, {fold}, {a, short_hash})}); }>);
    EXPECT_FALSE(compiles<[] { return Two({fold, a}); }>);
    EXPECT_FALSE(compiles<[] { return Two({if_bit(3, {a}, {b}), a}); }>);
    EXPECT_FALSE(compiles<[] { return Two({a, if_bit(3, {a}, {short_hash})}); }>);
    EXPECT_FALSE(compiles<[] { return Two({a, if_bit(3, {a}, {})}); }>);
}

}  // namespace
}  // namespace lodeminer
