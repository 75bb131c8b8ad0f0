// SHA-256 of the header, and of that hash once or twice more.

#include "cuda/hashes/sha256.cuh"
#include "cuda/searches/searches.hpp"
#include "cuda/searches/simple_search.cuh"

namespace lodeminer::cuda {
namespace {

using namespace sha256;

// Half of each block is padding, so unrolling pays: 13% on an H200. Shifting on doubles does not.
DEVICE State compress_unrolled(const State& before, const Block& block) {
    return compress<Units::with_multiplier, 4>(before, block);
}

template <int Times>
class RepeatedSha256 {
public:
    static constexpr Shape shape{.threads = 64};

    explicit RepeatedSha256(const HeaderWords& header)
        : header_(header), midstate_(compress(initial_state(), first_block(header.words))) {}

    DEVICE u32 top_word(u32 nonce) const {
        State state = compress_unrolled(midstate_, last_block(header_.with_nonce(nonce)));
        unrolled<Times - 1>([&](auto) { state = compress_unrolled(initial_state(), padded(state, 256)); });
        return swap_bytes(state[7]);
    }

private:
    HeaderWords header_;
    State midstate_;
};

}  // namespace

std::unique_ptr<Search> sha256d_search(const Card& card) { return simple_search<RepeatedSha256<2>>(card); }
std::unique_ptr<Search> sha256t_search(const Card& card) { return simple_search<RepeatedSha256<3>>(card); }

}  // namespace lodeminer::cuda
