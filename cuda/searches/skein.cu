// Skein-512 of the header, followed by SHA-256 or by Skein-512 again.
//
// These are bound by plain arithmetic, so the best form depends on the card, and on whether time or energy
// counts.

#include "cuda/hashes/sha256.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/searches/alternatives.hpp"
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

// Unrolled, these kernels are several times the size of the instruction cache. Warps that keep in step share
// their fetches.
enum class Timing { free, in_step };

template <Units Where, Timing Warps>
class HeaderSkein {
public:
    static constexpr Shape shape{.threads = Warps == Timing::in_step ? 512 : 256};

    explicit HeaderSkein(const HeaderWords& header)
        : header_(header), subkeys_(skein::absorb_first_block(header), skein::header_tail_tweak()) {}

    DEVICE Block hash(u32 nonce) const {
        const Block digest = finish(skein::header_tail(header_, nonce), subkeys_);
        if (Warps == Timing::in_step) __syncthreads();
        return digest;
    }

    // The Skein-512 of a message whose last block is `block`. Unrolled, Threefish no longer moves its key
    // from register to register: 3% on an H200.
    DEVICE static Block finish(const Block& block, const Subkeys& subkeys) {
        const Block chained = skein::absorb<Where, skein::passes>(block, Subkeys::Reader{subkeys});
        if (Warps == Timing::in_step) __syncthreads();
        constexpr Units for_keys = std::min(Where, Units::with_multiplier);
        return skein::encrypt<Where, skein::passes>(
            {}, skein::KeySchedule<for_keys>{chained, skein::output_tweak()});
    }

private:
    HeaderWords header_;
    Subkeys subkeys_;
};

template <Units ForSkein, Units ForSha, Timing Warps = Timing::free>
struct SkeinThenSha256 : HeaderSkein<ForSkein, Warps> {
    using HeaderSkein<ForSkein, Warps>::HeaderSkein;

    // With the extra instructions for doubles, an unrolled SHA-256 would outrun the instruction fetch.
    DEVICE u32 top_word(u32 nonce) const {
        using namespace sha256;
        constexpr bool unrolls = ForSha != Units::with_doubles;
        const State state =
            compress<ForSha, unrolls ? 4 : 1>(initial_state(), first_block(as_words(this->hash(nonce))));
        return swap_bytes(compress_padding<ForSha, unrolls ? 7 : 1>(state)[7]);
    }
};

template <Units Where, Timing Warps = Timing::free>
struct SkeinTwice : HeaderSkein<Where, Warps> {
    using HeaderSkein<Where, Warps>::HeaderSkein;

    Subkeys first_subkeys{skein::initial_value(), skein::only_block_tweak()};

    DEVICE u32 top_word(u32 nonce) const {
        return high_half(this->finish(this->hash(nonce), first_subkeys)[3]);
    }
};

}  // namespace

std::unique_ptr<Search> skeincoin_search(const Card& card) {
    using enum Units;
    auto forms = std::make_unique<Alternatives>();
    if (card.fast_doubles)
        forms->add("doubles", simple_search<SkeinThenSha256<with_doubles, with_doubles>>(card));
    forms->add("multiplier", simple_search<SkeinThenSha256<with_multiplier, with_multiplier>>(card));
    forms->add("multiplier for SHA-256", simple_search<SkeinThenSha256<integer, with_multiplier>>(card));
    forms->add("multiplier for SHA-256, in step",
               simple_search<SkeinThenSha256<integer, with_multiplier, Timing::in_step>>(card));
    forms->add("integer", simple_search<SkeinThenSha256<integer, integer>>(card));
    forms->add("integer, in step", simple_search<SkeinThenSha256<integer, integer, Timing::in_step>>(card));
    return forms;
}

std::unique_ptr<Search> skein2_search(const Card& card) {
    using enum Units;
    auto forms = std::make_unique<Alternatives>();
    if (card.fast_doubles) forms->add("doubles", simple_search<SkeinTwice<with_doubles>>(card));
    forms->add("multiplier, in step", simple_search<SkeinTwice<with_multiplier, Timing::in_step>>(card));
    forms->add("integer", simple_search<SkeinTwice<integer>>(card));
    forms->add("integer, in step", simple_search<SkeinTwice<integer, Timing::in_step>>(card));
    return forms;
}

}  // namespace lodeminer::cuda
