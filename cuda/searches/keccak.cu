// Keccak-256 of the header.
//
// Lanes are held interleaved, with their even bits in the low half and their odd bits in the high half. A
// rotation by one bit then takes one shift and not two, which saves 6 of a round's 180 instructions.

#include "cuda/hashes/keccak.cuh"
#include "cuda/rotations.cuh"
#include "cuda/searches/alternatives.hpp"
#include "cuda/searches/searches.hpp"
#include "cuda/searches/simple_search.cuh"

namespace lodeminer::cuda {
namespace {

using namespace keccak;

constexpr u64 interleaved(u64 lane) {
    u64 result = 0;
    for (int bit = 0; bit < 64; ++bit) result |= (lane >> bit & 1) << (bit % 2 * 32 + bit / 2);
    return result;
}

__constant__ constexpr auto interleaved_constants = [] {
    Words64<rounds> constants = make_round_constants();
    for (u64& constant : constants) constant = interleaved(constant);
    return constants;
}();

template <Units Where>
struct InterleavedLanes {
    template <int Bits>
    HOST_DEVICE static u32 rotate_half(u32 half) {
        return Bits % 32 == 0 ? half : rotr32<Where, 32 - Bits % 32>(half);
    }

    template <int Bits>
    HOST_DEVICE static u64 rotate(u64 lane) {
        const u64 source = rotl64<Bits % 2 * 32>(lane);
        return join_halves(rotate_half<(Bits + 1) / 2>(low_half(source)),
                           rotate_half<Bits / 2>(high_half(source)));
    }
};

using Lanes = InterleavedLanes<Units::integer>;

// Exchanges the two middle groups of `Width` bits in every four.
template <int Width>
DEVICE u32 swap_middle_groups(u32 word) {
    constexpr u32 second_groups = 0xffffffff / ((1U << 4 * Width) - 1) * ((1U << Width) - 1) << Width;
    const u32 difference = (word ^ word >> Width) & second_groups;
    return word ^ difference ^ difference << Width;
}

// Between a lane's upper 32 bits and the interleaved lane, whose other bits are zero or ignored.
DEVICE u64 from_upper_word(u32 word) {
    const u32 bytes = swap_middle_groups<4>(swap_middle_groups<2>(swap_middle_groups<1>(word)));
    return join_halves(pick_bytes(bytes, 0, 0x2044), pick_bytes(bytes, 0, 0x3144));
}

DEVICE u32 upper_word(u64 lane) {
    const u32 bytes = pick_bytes(low_half(lane), high_half(lane), 0x7362);
    return swap_middle_groups<1>(swap_middle_groups<2>(swap_middle_groups<4>(bytes)));
}

template <Units Where>
class HeaderKeccak {
public:
    static constexpr Shape shape{.threads = 256, .min_blocks = 1};

    explicit HeaderKeccak(const HeaderWords& header) {
        Sponge<256> sponge;
        sponge.add_last_block(header.with_nonce(0));
        std::ranges::transform(linear_steps<PlainLanes>(sponge.state), headers_share_.begin(), interleaved);
    }

    // The first round stands apart because the host has done the header's share of it, and the last because
    // little of its output is read.
    DEVICE u32 top_word(u32 nonce) const {
        State state = chi_and_iota(first_linear_steps(from_upper_word(nonce)), interleaved_constants[0]);
#pragma unroll 2
        for (int round = 1; round < rounds - 1; ++round)
            state = chi_and_iota(linear_steps<Lanes, InterleavedLanes<Where>>(state),
                                 interleaved_constants[round]);
        return upper_word(chi_and_iota(linear_steps<Lanes>(state), 0)[3]);
    }

private:
    // theta adds the nonce's lane to the column on its right, and rotated to the column on its left.
    DEVICE State first_linear_steps(u64 nonce) const {
        constexpr int own = HeaderWords::nonce_index / 2;
        State b = headers_share_;
        unrolled<25>([&](auto lane) {
            constexpr bool is_left = lane % 5 == (own + 4) % 5;
            if constexpr (lane == own || lane % 5 == (own + 1) % 5 || is_left)
                b[destination_of(lane)] ^= Lanes::rotate<rotation_of(lane) + (is_left ? 1 : 0)>(nonce);
        });
        return b;
    }

    State headers_share_{};
};

}  // namespace

std::unique_ptr<Search> keccak_search(const Card& card) {
    auto forms = std::make_unique<Alternatives>();
    if (card.fast_doubles) forms->add("doubles", simple_search<HeaderKeccak<Units::with_doubles>>(card));
    forms->add("integer", simple_search<HeaderKeccak<Units::integer>>(card));
    return forms;
}

}  // namespace lodeminer::cuda
