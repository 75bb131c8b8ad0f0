// Skein-512 of the header, followed by SHA-256 or by Skein-512 again.
//
// On an H200, shifting on doubles as well takes skein from 3,230 to 3,540 MH/s and skein2 from 2,520 to
// 2,720, at about 5% more energy per hash.

#include "cuda/hashes/sha256.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/searches/searches.hpp"
#include "cuda/searches/simple_search.cuh"

namespace lodeminer::cuda {
namespace {

using skein::Block;

// A key schedule that the host has run to its end.
class Subkeys {
public:
    Subkeys(const Block& key, skein::Tweak tweak) {
        skein::KeySchedule schedule{key, tweak};
        for (Block& subkey : subkeys_) subkey = schedule.next();
    }

    struct Reader {
        const Subkeys& source;
        int number = 0;

        DEVICE Block next() { return source.subkeys_[number++]; }
    };

private:
    std::array<Block, 19> subkeys_{};
};

// The Skein-512 of a message whose last block is `block`. Unrolled, Threefish no longer moves its key from
// register to register: 3% on an H200. SHA-256 stays a loop, since unrolled it would outrun the instruction
// fetch.
template <Units Where>
DEVICE Block finish(const Block& block, const Subkeys& subkeys) {
    const Block chained = skein::absorb<Where, skein::passes>(block, Subkeys::Reader{subkeys});
    return skein::encrypt<Where, skein::passes>({}, skein::KeySchedule{chained, skein::output_tweak()});
}

template <Units Where>
class HeaderSkein {
public:
    static constexpr Shape shape{.threads = 256};

    explicit HeaderSkein(const HeaderWords& header)
        : header_(header), subkeys_(skein::absorb_first_block(header), skein::header_tail_tweak()) {}

    DEVICE Block hash(u32 nonce) const { return finish<Where>(skein::header_tail(header_, nonce), subkeys_); }

private:
    HeaderWords header_;
    Subkeys subkeys_;
};

template <Units Where>
struct SkeinThenSha256 : HeaderSkein<Where> {
    using HeaderSkein<Where>::HeaderSkein;

    DEVICE u32 top_word(u32 nonce) const {
        using namespace sha256;
        const State state = compress<Where>(initial_state(), first_block(as_words(this->hash(nonce))));
        return swap_bytes(compress_padding<Where>(state)[7]);
    }
};

template <Units Where>
struct SkeinTwice : HeaderSkein<Where> {
    using HeaderSkein<Where>::HeaderSkein;

    Subkeys first_subkeys{skein::initial_value(), skein::only_block_tweak()};

    DEVICE u32 top_word(u32 nonce) const {
        return high_half(finish<Where>(this->hash(nonce), first_subkeys)[3]);
    }
};

}  // namespace

std::unique_ptr<Search> skeincoin_search(const Card& card) {
    return simple_search_for<SkeinThenSha256>(card);
}
std::unique_ptr<Search> skein2_search(const Card& card) { return simple_search_for<SkeinTwice>(card); }

}  // namespace lodeminer::cuda
