// Keccak-256 of the header. On an H200, rotating on doubles as well takes it from 3,930 to 4,220 MH/s, at 15%
// more energy per hash.

#include "cuda/hashes/keccak.cuh"
#include "cuda/searches/searches.hpp"
#include "cuda/searches/simple_search.cuh"

namespace lodeminer::cuda {
namespace {

template <Units Where>
struct HeaderKeccak {
    static constexpr Shape shape{.threads = 256, .min_blocks = 1};

    HeaderWords header;

    // The first round stands apart because most of its input is zero, and the last because little of its
    // output is read.
    DEVICE u32 top_word(u32 nonce) const {
        using namespace keccak;
        Sponge<256> sponge;
        sponge.add_last_block(header.with_nonce(nonce));
        apply_round(sponge.state, round_constant(0));
#pragma unroll 2
        for (int round = 1; round < rounds - 1; ++round)
            apply_round<Where>(sponge.state, round_constant(round));
        apply_round(sponge.state, round_constant(rounds - 1));
        return sponge.output()[7];
    }
};

}  // namespace

std::unique_ptr<Search> keccak_search(const Card& card) { return simple_search_for<HeaderKeccak>(card); }

}  // namespace lodeminer::cuda
