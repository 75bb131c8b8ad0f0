#include "sph/words.hpp"

namespace lodeminer::sph {

std::vector<std::uint8_t> pad(Message message, Padding padding) {
    const std::size_t blocks =
        (message.size() + padding.at_least + padding.block_size - 1) / padding.block_size;
    std::vector<std::uint8_t> padded(blocks * padding.block_size);
    std::ranges::copy(message, padded.begin());
    padded[message.size()] = padding.marker;
    return padded;
}

void end_with(std::span<std::uint8_t> bytes, std::uint64_t number, std::endian order) {
    const std::uint64_t stored = order == std::endian::little ? number : reverse_bytes(number);
    std::memcpy(bytes.last<sizeof stored>().data(), &stored, sizeof stored);
}

std::uint64_t bits_through_block(Message message, std::size_t offset, std::size_t block_size) {
    return offset < message.size() ? 8 * std::min(offset + block_size, message.size()) : 0;
}

}  // namespace lodeminer::sph
