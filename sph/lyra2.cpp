// Lyra2 as the coins of the Lyra2RE family define it, which differs from the published function.

#include "sph/blake_family.hpp"

namespace lodeminer::sph {
namespace {

constexpr std::size_t rows = 8;
constexpr std::size_t columns = 8;
constexpr std::size_t cell_words = 12;
constexpr int full_rounds = 12;

using Cell = Words64<cell_words>;
using Row = std::array<Cell, columns>;
using Matrix = std::array<Row, rows>;

Cell sum(Cell left, const Cell& right) {
    for (std::size_t i = 0; i < cell_words; ++i) left[i] += right[i];
    return left;
}

Cell rotated(const Cell& cell) {
    Cell result;
    for (std::size_t i = 0; i < cell_words; ++i) result[(i + 1) % cell_words] = cell[i];
    return result;
}

// A duplex sponge over the round of BLAKE2b, whose rate is one cell.
class Sponge {
public:
    // By design a block of parameters and padding is absorbed after the first twelve rounds. The code that
    // fixed the consensus steps past that block and absorbs zeros, which leaves just twelve more rounds.
    explicit Sponge(const Words64<4>& input) {
        for (std::size_t i = 0; i < 8; ++i) {
            state_[i] = input[i % 4];
            state_[i + 8] = sha512_initial_value[i];
        }
        duplex({}, 2 * full_rounds);
    }

    Cell rate() const {
        Cell cell;
        std::copy_n(state_.begin(), cell_words, cell.begin());
        return cell;
    }

    Cell duplex(const Cell& input, int rounds = 1) {
        for (std::size_t i = 0; i < cell_words; ++i) state_[i] ^= input[i];
        for (int round = 0; round < rounds; ++round) {
            for (const Quarter& quarter : quarters) {
                half_g<32, 24>(state_, quarter);
                half_g<16, 63>(state_, quarter);
            }
        }
        return rate();
    }

private:
    Words64<16> state_{};
};

// The setup phase fills each row from its last cell to its first.
void set_up(Sponge& sponge, Matrix& matrix) {
    for (std::size_t column = 0; column < columns; ++column) {
        matrix[0][columns - 1 - column] = sponge.rate();
        sponge.duplex({});
    }
    for (std::size_t column = 0; column < columns; ++column) {
        matrix[1][columns - 1 - column] = matrix[0][column] ^ sponge.duplex(matrix[0][column]);
    }
    constexpr std::array<std::size_t, rows - 2> revisited{0, 1, 0, 3, 2, 1};
    for (std::size_t row = 2; row < rows; ++row) {
        const Row& previous = matrix[row - 1];
        Row& other = matrix[revisited[row - 2]];
        for (std::size_t column = 0; column < columns; ++column) {
            const Cell output = sponge.duplex(sum(previous[column], other[column]));
            matrix[row][columns - 1 - column] = previous[column] ^ output;
            other[column] = other[column] ^ rotated(output);
        }
    }
}

// The wandering phase pairs each row with one that the sponge picks, which may be the same. Returns the last
// pick.
std::size_t wander(Sponge& sponge, Matrix& matrix) {
    std::size_t previous = rows - 1;
    std::size_t picked = 0;
    for (const std::size_t row : {0, 3, 6, 1, 4, 7, 2, 5}) {
        picked = sponge.rate()[0] % rows;
        for (std::size_t column = 0; column < columns; ++column) {
            const Cell output = sponge.duplex(sum(matrix[previous][column], matrix[picked][column]));
            matrix[row][column] = matrix[row][column] ^ output;
            matrix[picked][column] = matrix[picked][column] ^ rotated(output);
        }
        previous = row;
    }
    return picked;
}

}  // namespace

Hash256 lyra2(std::span<const std::uint8_t, 32> input) {
    Sponge sponge{load_little<Words64<4>>(input)};
    Matrix matrix;
    set_up(sponge, matrix);
    const std::size_t last_pick = wander(sponge, matrix);
    return store_little<Hash256>(sponge.duplex(matrix[last_pick][0], full_rounds));
}

Hash512 lyra2_halves(Bytes64 input) {
    Hash512 output{};
    std::ranges::copy(lyra2(input.first<32>()), output.begin());
    std::ranges::copy(lyra2(input.last<32>()), output.begin() + 32);
    return output;
}

}  // namespace lodeminer::sph
