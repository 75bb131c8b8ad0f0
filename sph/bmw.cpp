// Blue Midnight Wish 512, from the specification for round 2 of the SHA-3 competition.

#include "sph/words.hpp"

namespace lodeminer::sph {
namespace {

using Word = std::uint64_t;
using Pipe = Words64<16>;
using QuadruplePipe = Words64<32>;

constexpr Pipe progression(Word first, Word step) {
    Pipe pipe{};
    for (std::size_t i = 0; i < pipe.size(); ++i) pipe[i] = first + i * step;
    return pipe;
}

constexpr Pipe initial_value = progression(0x8081828384858687, 0x0808080808080808);
constexpr Pipe final_value = progression(0xaaaaaaaaaaaaaaa0, 1);

// The functions s0 to s5.
inline Word diffuse(std::size_t number, Word x) {
    switch (number) {
        case 0: return x >> 1 ^ x << 3 ^ std::rotl(x, 4) ^ std::rotl(x, 37);
        case 1: return x >> 1 ^ x << 2 ^ std::rotl(x, 13) ^ std::rotl(x, 43);
        case 2: return x >> 2 ^ x << 1 ^ std::rotl(x, 19) ^ std::rotl(x, 53);
        case 3: return x >> 2 ^ x << 2 ^ std::rotl(x, 28) ^ std::rotl(x, 59);
        case 4: return x >> 1 ^ x;
        default: return x >> 2 ^ x;
    }
}

// f0: fills the first half of the quadruple pipe.
void transform(QuadruplePipe& q, const Pipe& chain, const Pipe& block) {
    const Pipe x = chain ^ block;
    const Pipe sums{
        x[5] - x[7] + x[10] + x[13] + x[14], x[6] - x[8] + x[11] + x[14] - x[15],
        x[0] + x[7] + x[9] - x[12] + x[15],  x[0] - x[1] + x[8] - x[10] + x[13],
        x[1] + x[2] + x[9] - x[11] - x[14],  x[3] - x[2] + x[10] - x[12] + x[15],
        x[4] - x[0] - x[3] - x[11] + x[13],  x[1] - x[4] - x[5] - x[12] - x[14],
        x[2] - x[5] - x[6] + x[13] - x[15],  x[0] - x[3] + x[6] - x[7] + x[14],
        x[8] - x[1] - x[4] - x[7] + x[15],   x[8] - x[0] - x[2] - x[5] + x[9],
        x[1] + x[3] - x[6] - x[9] + x[10],   x[2] + x[4] + x[7] + x[10] + x[11],
        x[3] - x[5] + x[8] - x[11] - x[12],  x[12] - x[4] - x[6] - x[9] + x[13],
    };
    for (std::size_t j = 0; j < 16; ++j) q[j] = diffuse(j % 5, sums[j]) + chain[(j + 1) % 16];
}

Word expand1(std::span<const Word> previous) {
    Word sum = 0;
    for (std::size_t i = 0; i < 16; ++i) sum += diffuse((i + 1) % 4, previous[i]);
    return sum;
}

Word expand2(std::span<const Word> previous) {
    constexpr std::array rotations{5, 11, 27, 32, 37, 43, 53};
    Word sum = diffuse(4, previous[14]) + diffuse(5, previous[15]);
    for (std::size_t i = 0; i < 7; ++i) sum += previous[2 * i] + std::rotl(previous[2 * i + 1], rotations[i]);
    return sum;
}

// f1: fills the second half, each word from the 16 before it.
void expand(QuadruplePipe& q, const Pipe& chain, const Pipe& block) {
    const auto rotated = [&](std::size_t i) {
        return std::rotl(block[i % 16], static_cast<int>(i % 16) + 1);
    };
    for (std::size_t j = 0; j < 16; ++j) {
        const Word constant = (j + 16) * 0x0555555555555555;
        const Word element = (rotated(j) + rotated(j + 3) - rotated(j + 10) + constant) ^ chain[(j + 7) % 16];
        const std::span<const Word> previous = std::span{q}.subspan(j, 16);
        q[j + 16] = element + (j < 2 ? expand1(previous) : expand2(previous));
    }
}

// f2: folds the quadruple pipe and the block into the next chaining value.
Pipe fold(const QuadruplePipe& q, const Pipe& block) {
    Word low = 0;
    for (std::size_t i = 16; i < 24; ++i) low ^= q[i];
    Word high = low;
    for (std::size_t i = 24; i < 32; ++i) high ^= q[i];

    const Words64<8> from_high{high << 5 ^ q[16] >> 5, high >> 7 ^ q[17] << 8, high >> 5 ^ q[18] << 5,
                               high >> 1 ^ q[19] << 5, high >> 3 ^ q[20],      high << 6 ^ q[21] >> 6,
                               high >> 4 ^ q[22] << 6, high >> 11 ^ q[23] << 2};
    const Words64<8> from_low{low << 8 ^ q[23], low >> 6 ^ q[16], low << 6 ^ q[17], low << 4 ^ q[18],
                              low >> 3 ^ q[19], low >> 4 ^ q[20], low >> 7 ^ q[21], low >> 2 ^ q[22]};
    Pipe chain;
    for (std::size_t i = 0; i < 8; ++i) chain[i] = (from_high[i] ^ block[i]) + (low ^ q[i + 24] ^ q[i]);
    for (std::size_t i = 0; i < 8; ++i) {
        chain[i + 8] = std::rotl(chain[(i + 4) % 8], static_cast<int>(i) + 9) +
                       (high ^ q[i + 24] ^ block[i + 8]) + (from_low[i] ^ q[i + 8]);
    }
    return chain;
}

Pipe compress(const Pipe& chain, const Pipe& block) {
    QuadruplePipe q;
    transform(q, chain, block);
    expand(q, chain, block);
    return fold(q, block);
}

}  // namespace

Hash512 bmw512(Message message) {
    auto padded = pad(message, {.block_size = sizeof(Pipe), .at_least = 1 + 8});
    end_with(padded, 8 * message.size(), std::endian::little);

    Pipe chain = initial_value;
    for (std::size_t offset = 0; offset < padded.size(); offset += sizeof(Pipe)) {
        chain = compress(chain, load_little<Pipe>(padded, offset));
    }
    return store_little<Hash512>(compress(final_value, chain), 8);
}

}  // namespace lodeminer::sph
