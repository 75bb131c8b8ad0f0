// Chains that no kernel was made for, against sph. Each is derived from its header, so one search runs them
// all.

#include <random>

#include "algos/stages.hpp"
#include "tests/gpu/cards.hpp"

namespace lodeminer::test {
namespace {

constexpr u32 stage_count = stages::all.size();

// The version names a stage and what comes before it: nothing, 64 bytes, 32 bytes, or a choice.
Chain stage_in_a_place(const Header& header) {
    using namespace stages;
    const Stage& stage = all.at(header.version() % stage_count);
    const Stage& other = stage.output_bytes == 32 ? keccak256 : keccak512;
    const std::array<std::vector<Step>, 4> chains{
        {{stage}, {skein512, stage}, {sha256, stage}, {skein512, if_bit(9, {stage}, {other, stage})}}};
    return Chain{chains.at(header.version() / stage_count)};
}

// The version is the seed. One chain in four has 45 steps.
Chain random_chain(const Header& header) {
    std::mt19937 random{header.version()};
    const auto below = [&](u32 end) { return static_cast<u32>(random() % end); };
    const auto stage_that = [&](const auto& suits) {
        const Stage* stage = nullptr;
        do {
            stage = &stages::all.at(below(stage_count));
        } while (!suits(*stage));
        return *stage;
    };
    const auto route_of = [&](u32 length, unsigned output_bytes) {
        Route route;
        while (route.size() < length)
            route.push_back(
                stage_that([&](const Stage& stage) { return stage.output_bytes == output_bytes; }));
        return route;
    };

    std::vector<Step> steps{stage_that([](const Stage& stage) { return stage.takes_any_input; })};
    for (const u32 length = header.version() % 4 == 0 ? 45 : 2 + below(7); steps.size() < length;) {
        const unsigned bytes = below(4) == 0 ? 32 : 64;
        const u32 kind = below(length < 45 ? 6 : 40);
        if (kind == 0) steps.push_back(if_bit(below(32), route_of(1, bytes), route_of(1 + below(3), bytes)));
        if (kind == 1) steps.push_back(in_any_order(route_of(2 + below(3), bytes)));
        if (kind > 1) steps.emplace_back(route_of(1, bytes)[0]);
    }
    return Chain{steps};
}

class AnyChain : public OnCard, public testing::WithParamInterface<CardLimits> {
protected:
    void SetUp() override { open(GetParam()); }

    template <const auto& Hashes>
    void expect_as_sph(u32 version) {
        SCOPED_TRACE(version);
        Bytes bytes(Header::plain_size);
        std::ranges::generate(bytes, std::independent_bits_engine<std::mt19937, 8, u32>{version});
        const Puzzle puzzle{Header{bytes}.with_version(version), Target::one_in(3)};
        const NonceRange nonces{0xffff0000, 0xffff0000 + (small ? 45 : 2111)};
        std::vector<Digest> digests;
        for (u64 nonce = nonces.begin; nonce < nonces.end; ++nonce)
            digests.push_back(check_nonce(sph_check<Hashes>, puzzle, nonce).digest);

        // The tunings take turns.
        const unsigned tuning = version % tunings_;
        const ScanResult result = scanner->scan({.puzzle = puzzle, .nonces = nonces, .tuning = tuning},
                                                {.chain = chain_of<Hashes>}, sph_check<Hashes>);
        tunings_ = static_cast<unsigned>(scanner->device().tunings().size());
        EXPECT_TRUE(scanner->device().digests(nonces) == digests);
        EXPECT_EQ(result.wrong_results, 0);
        EXPECT_EQ(result.solutions,
                  std::ranges::count_if(digests, std::bind_front(&Target::met_by, puzzle.target)));
    }

private:
    unsigned tunings_ = 1;
};

TEST_P(AnyChain, RunsEveryStageFirstOnEitherSizeAndAfterAChoice) {
    for (u32 version = 0; version < 4 * stage_count; ++version) {
        if (version >= stage_count || stages::all.at(version).takes_any_input)
            expect_as_sph<stage_in_a_place>(version);
    }
}

TEST_P(AnyChain, AgreesWithSphWhenDrawnAtRandom) {
    const u32 first_seed = GetParam().shared_bytes.value_or(0);
    for (u32 seed = first_seed; seed < first_seed + (small ? 12 : 60); ++seed)
        expect_as_sph<random_chain>(seed);
}

INSTANTIATE_TEST_SUITE_P(, AnyChain, testing::ValuesIn(card_limits),
                         [](const auto& test) { return std::string{test.param.name}; });

}  // namespace
}  // namespace lodeminer::test
