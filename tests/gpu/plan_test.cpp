#include "cuda/chain/plan.hpp"

#include <gtest/gtest.h>

#include "algos/reference.hpp"
#include "cuda/gpu.hpp"
#include "tests/algos/vectors.hpp"

namespace lodeminer::test {
namespace {

using enum Stage;

TEST(Plan, GivesEachZr5NonceTenHashes) {
    for (u32 route = 0; route < Step::max_routes; ++route) {
        unsigned hashes = 0;
        for (const cuda::Leg& leg : cuda::plan_chain(find_algorithm("zr5")->chain, 64 * 1024)) {
            for (const cuda::PlannedPass& pass : leg.passes) {
                for (const cuda::Operation& operation : pass.programs[route % leg.routes].operations) {
                    hashes += operation.stage == zr5_seal ? 0 : 1;
                }
            }
        }
        EXPECT_EQ(hashes, 10);
    }
}

TEST(Plan, NamesAStageThatNoKernelRuns) {
    EXPECT_THROW(cuda::plan_chain({sha256, bmw512}, 64 * 1024), std::logic_error);
}

TEST(Plan, RunsAChainThatNoKernelWasMadeFor) {
    const Chain chain{jh512, in_any_order({fugue512, groestl512, streebog512}), bmw512,
                      if_bit(5, {echo512, cubehash512}, {groestl512}), fold16};
    const std::vector<Digest> digests = cuda::open_gpu(0)->digests(chain, {}, {0, 200});
    for (u32 nonce = 0; nonce < 200; ++nonce)
        ASSERT_EQ(digests.at(nonce), evaluate(chain, Puzzle{}, nonce).digest);
}

// phi2 only ever runs it once, after the CubeHash of a header.
TEST(Plan, RunsLyra2OnStoredValues) {
    const Chain chain{skein512, lyra2, lyra2};
    const std::vector<Digest> digests = cuda::open_gpu(0)->digests(chain, {}, {0, 400});
    for (u32 nonce = 0; nonce < 400; ++nonce)
        ASSERT_EQ(digests.at(nonce), evaluate(chain, Puzzle{}, nonce).digest);
}

}  // namespace
}  // namespace lodeminer::test
