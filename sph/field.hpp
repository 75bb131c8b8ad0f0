// Arithmetic in GF(2^8), and the tables of the hashes that are built like AES.
#pragma once

#include "sph/words.hpp"

namespace lodeminer::sph {

using SBox = std::array<std::uint8_t, 256>;

constexpr unsigned aes_polynomial = 0x11b;

constexpr std::uint8_t multiply(unsigned left, unsigned right, unsigned polynomial) {
    unsigned product = 0;
    for (; right != 0; right >>= 1) {
        if (right & 1) product ^= left;
        left = (left << 1) ^ (left & 0x80 ? polynomial : 0);
    }
    return static_cast<std::uint8_t>(product);
}

// The inverse in the field, then an affine map (FIPS 197, section 5.1.1).
inline constexpr SBox aes_sbox = [] {
    constexpr unsigned generator = 3;
    std::array<std::uint8_t, 256> power{1};
    for (std::size_t i = 1; i < 256; ++i) power[i] = multiply(power[i - 1], generator, aes_polynomial);
    SBox box;
    box.fill(0x63);
    for (std::size_t i = 0; i < 255; ++i) {
        for (int turn = 0; turn < 5; ++turn) box[power[i]] ^= std::rotl(power[255 - i], turn);
    }
    return box;
}();

// A circulant matrix, given by its first row, that acts on the bytes of a Word.
template <typename Word>
using Circulant = std::array<std::uint8_t, sizeof(Word)>;

template <std::size_t Size>
constexpr std::array<std::uint8_t, Size> transposed(std::array<std::uint8_t, Size> circulant) {
    std::reverse(circulant.begin() + 1, circulant.end());
    return circulant;
}

// An S-box followed by a matrix. Entry [i][x] is what byte i of a column adds to the mixed column when its
// value is x.
template <typename Word>
using MixTable = std::array<std::array<Word, 256>, sizeof(Word)>;

template <typename Word>
constexpr MixTable<Word> mix_table(const SBox& box, const Circulant<Word>& matrix, unsigned polynomial) {
    const Circulant<Word> first_column = transposed(matrix);
    MixTable<Word> table{};
    for (std::size_t value = 0; value < 256; ++value) {
        Word column = 0;
        for (const std::uint8_t factor : first_column) {
            column = column << 8 | multiply(box[value], factor, polynomial);
        }
        for (auto& row : table) {
            row[value] = column;
            column = std::rotr(column, 8);
        }
    }
    return table;
}

// Substitutes every byte, shifts row i left by shifts[i] columns, and mixes each column.
template <typename Word, std::size_t Columns>
inline std::array<Word, Columns> substitute_shift_mix(const std::array<Word, Columns>& state,
                                                      const MixTable<Word>& table,
                                                      const std::array<std::size_t, sizeof(Word)>& shifts) {
    std::array<Word, Columns> mixed;
    for (std::size_t column = 0; column < Columns; ++column) {
        Word sum = 0;
        for (std::size_t row = 0; row < sizeof(Word); ++row) {
            sum ^= table[row][byte_of(state[(column + shifts[row]) % Columns], row)];
        }
        mixed[column] = sum;
    }
    return mixed;
}

}  // namespace lodeminer::sph
