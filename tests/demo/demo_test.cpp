#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "algos/common/algorithm.hpp"
#include "demo/steering.hpp"
#include "demo/stratum_pool.hpp"
#include "tests/demo/stand_in_node.hpp"
#include "tests/pool/support/scripts.hpp"

namespace lodeminer::test {
namespace {

// One hash in 16 is a share.
demo::PoolOptions options_for(std::string_view name) {
    const Algorithm* algorithm = find_algorithm(name);
    return {.hash = [algorithm](const Header& header) { return algorithm->hash(header).digest; },
            .conventions = algorithm->conventions,
            .difficulty = 0x1p-28 * algorithm->conventions.difficulty_factor,
            .job_interval = 1h};
}

Share find_share(const JobPointer& job, u64 index = 0, bool good = true) {
    const Puzzle puzzle = job->puzzle(index);
    for (u32 nonce = 0;; ++nonce) {
        const Solution solution = find_algorithm(job->algorithm())->hash(puzzle.header.with_nonce(nonce));
        if (puzzle.target.met_by(solution.digest) == good) return {job, index, solution};
    }
}

TEST(DemoPool, AcceptsAShareInEveryAlgorithm) {
    for (const Algorithm& algorithm : algorithms()) {
        const demo::StratumPool pool{options_for(algorithm.name)};
        pool::PoolSettings settings = pool_at(pool.url(), algorithm.name);
        settings.difficulty_multiplier = 1;
        Rig rig{{settings}};
        rig.post(find_share(rig.next_job(), 258));
        rig.wait_for_log("accepted: 1/1");
        EXPECT_EQ(pool.counts().credited_hashes, rig.status().shares.credited_hashes) << algorithm.name;
    }
}

TEST(DemoPool, RefusesWhatARealPoolWould) {
    const demo::StratumPool pool{options_for("skein")};
    Rig rig{{pool_at(pool.url())}};
    const JobPointer job = rig.next_job();
    Share backdated = find_share(job);
    backdated.solution.header = backdated.solution.header.with_time(1);
    // The client would not send a share that it knows to be weak.
    Share weak = find_share(job, 0, false);
    weak.solution.digest = backdated.solution.digest;
    for (const Share& share : {find_share(job), find_share(job), weak, backdated}) rig.post(share);
    rig.wait_for_log("accepted: 1/4");
    EXPECT_EQ(pool.counts().duplicate, 1U);
    EXPECT_EQ(pool.counts().low_difficulty, 1U);
    EXPECT_EQ(pool.counts().malformed, 1U);
}

TEST(DemoPool, RefusesAShareForAJobThatHasEnded) {
    demo::PoolOptions options = options_for("skein");
    options.job_interval = 50ms;
    const demo::StratumPool pool{options};
    // The client would not send such a share, so the test is the client.
    StratumScript miner{Peer::connect(pool::parse_url(pool.url()).url.port)};
    miner.call("mining.authorize", Json::array({"me", "x"}), 1);
    const auto first_job_is_unknown = [&] {
        miner.call("mining.submit", Json::array({"me", "1", "", "", ""}), 2);
        Json message;
        while (message["id"] != 2) message = miner.next();
        return message["error"][0] == 21;
    };
    wait_until([&] { return pool.counts().jobs > 0; }, "job");
    wait_until(first_job_is_unknown, "refusal");
    EXPECT_EQ(pool.counts().stale, 1U);
}

TEST(DemoPool, AlternatesPhi2sHeadersAndChangesDifficultyAndHangsUp) {
    demo::PoolOptions options = options_for("phi2");
    options.job_interval = 20ms;
    options.difficulty_interval = 30ms;
    options.disconnect_interval = 300ms;
    const demo::StratumPool pool{options};
    Rig rig{{pool_at(pool.url(), "phi2")}};
    std::set<std::size_t> sizes;
    std::set<double> difficulties;
    wait_until(
        [&] {
            if (rig.status().state == PoolState::waiting_to_retry) rig.pass_time(30s);
            if (rig.jobs_waiting() == 0) return false;
            const Share share = find_share(rig.next_job());
            sizes.insert(share.solution.header.bytes().size());
            difficulties.insert(facts_of(share.job).difficulty);
            rig.post(share);
            return sizes.size() == 2 && difficulties.size() == 2 && pool.counts().connections > 1 &&
                   pool.counts().accepted > 8;
        },
        "variety");
    EXPECT_EQ(pool.counts().rejected(), pool.counts().stale);
}

TEST(Steering, FindsAnyMinersSpeedWithoutAFlood) {
    for (const double wanted : {4.0, 1000.0}) {
        for (const double hash_rate : {1e3, 1e6, 1.4e8, 1.5e10}) {
            if (hash_rate / wanted < 64) continue;
            std::mt19937 random{1};
            demo::Steering steering{wanted, demo::PoolOptions{}.expected_hash_rate, {}};
            std::array<int, 20> shares_in_second{};
            for (int millisecond = 0; millisecond < 20'000; ++millisecond) {
                const double hashes = steering.hashes_per_share();
                const int found = std::poisson_distribution{hash_rate / hashes / 1000}(random);
                for (int i = 0; i < found; ++i) steering.count_share(hashes);
                shares_in_second.at(millisecond / 1000) += found;
                steering.adjust(demo::Time{} + 1ms * millisecond);
            }
            SCOPED_TRACE(hash_rate);
            EXPECT_LT(std::ranges::max(shares_in_second), 8 * wanted);
            EXPECT_NEAR(
                std::accumulate(shares_in_second.begin() + 10, shares_in_second.end(), 0) / (10 * wanted),
                1.5, 1);
        }
    }
}

TEST(StandInNode, AcceptsGetworkSharesAndBlocks) {
    for (const std::string_view name : {"skein", "zr5", "groestl"}) {
        for (const std::string address : {"", "address"}) {
            const StandInNode node{{.pool = options_for(name), .roll_seconds = 5}};
            const TemporaryDirectory blocks;
            Rig rig{{pool_at(node.url(), name)},
                    {.coinbase_address = address, .block_directory = blocks.path()}};
            rig.post(find_share(rig.next_job(), address.empty() ? 5 : 1000));
            rig.wait_for_log("accepted: 1/1");
            EXPECT_EQ(node.counts().accepted, 1U);
        }
    }
}

}  // namespace
}  // namespace lodeminer::test
