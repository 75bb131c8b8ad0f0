// Fugue-512, from "The Hash Function Fugue" (2009).

#include "sph/field.hpp"

namespace lodeminer::sph {
namespace {

constexpr Words32<16> initial_value{0x8807a57e, 0xe616af75, 0xc5d3e4db, 0xac9ab027, 0xd915f117, 0xb6eecc54,
                                    0x06e8020b, 0x4a92efd1, 0xaac6e2c9, 0xddb21398, 0xcae65838, 0x437f203f,
                                    0x25ea78e7, 0x951fddd6, 0xda6ed11d, 0xe13e3567};

constexpr auto table = mix_table<std::uint32_t>(aes_sbox, {1, 4, 7, 1}, aes_polynomial);

// A ring of 36 columns, which rotates by moving its origin.
class State {
public:
    State() { std::ranges::copy(initial_value, columns_.end() - initial_value.size()); }

    std::uint32_t& operator[](std::size_t index) { return columns_[wrap(origin_ + index)]; }
    void rotate_right(std::size_t distance) { origin_ = wrap(origin_ + size - distance); }

private:
    static constexpr std::size_t size = 36;
    static std::size_t wrap(std::size_t index) { return index < size ? index : index - size; }

    Words32<size> columns_{};
    std::size_t origin_ = 0;
};

// SMIX. Each substituted byte is mixed into its column and, unless it lies on the diagonal, into its row.
void super_mix(State& state) {
    Words32<4> columns{};
    Words32<4> rows{};
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 4; ++row) {
            const std::uint32_t mixed = table[row][byte_of(state[column], row)];
            columns[column] ^= mixed;
            if (row != column) rows[row] ^= mixed;
        }
    }
    for (std::size_t column = 0; column < 4; ++column) {
        std::uint32_t word = 0;
        for (std::size_t row = 0; row < 4; ++row) {
            const std::size_t source = (row + column) % 4;
            word = word << 8 | (byte_of(columns[source], row) ^ byte_of(rows[row], source));
        }
        state[column] = word;
    }
}

// ROR3, CMIX and SMIX.
void sub_rounds(State& state, int count) {
    for (int round = 0; round < count; ++round) {
        state.rotate_right(3);
        for (std::size_t i = 0; i < 3; ++i) {
            state[i] ^= state[i + 4];
            state[i + 18] ^= state[i + 4];
        }
        super_mix(state);
    }
}

void absorb(State& state, std::uint32_t word) {
    state[22] ^= state[0];
    state[0] = word;
    state[8] ^= word;
    state[1] ^= state[24];
    state[4] ^= state[27];
    state[7] ^= state[30];
    sub_rounds(state, 4);
}

struct FinalStep {
    std::array<std::size_t, 4> targets;
    std::size_t rotation;
};

constexpr std::array<FinalStep, 4> final_steps{
    {{{4, 9, 18, 27}, 9}, {{4, 10, 18, 27}, 9}, {{4, 10, 19, 27}, 9}, {{4, 10, 19, 28}, 8}}};

void finish(State& state) {
    sub_rounds(state, 32);
    for (int round = 0; round < 13; ++round) {
        for (const FinalStep& step : final_steps) {
            for (const std::size_t target : step.targets) state[target] ^= state[0];
            state.rotate_right(step.rotation);
            super_mix(state);
        }
    }
    for (const std::size_t target : final_steps[0].targets) state[target] ^= state[0];
}

}  // namespace

Hash512 fugue512(Message message) {
    auto padded = pad(message, {.block_size = 4, .at_least = 8, .marker = 0});
    end_with(padded, 8 * message.size(), std::endian::big);

    State state;
    for (std::size_t offset = 0; offset < padded.size(); offset += 4)
        absorb(state, load_big<Words32<1>>(padded, offset)[0]);
    finish(state);

    Words32<16> output{1, 2, 3, 4, 9, 10, 11, 12, 18, 19, 20, 21, 27, 28, 29, 30};
    for (std::uint32_t& column : output) column = state[column];
    return store_big<Hash512>(output);
}

}  // namespace lodeminer::sph
