#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// A block header as on the chain: 80 bytes, or 144 where two roots follow the nonce.
class Header {
public:
    static constexpr std::size_t plain_size = 80;
    static constexpr std::size_t extended_size = 144;

    static constexpr std::size_t version_offset = 0;
    static constexpr std::size_t previous_block_offset = 4;
    static constexpr std::size_t merkle_root_offset = 36;
    static constexpr std::size_t time_offset = 68;
    static constexpr std::size_t bits_offset = 72;
    static constexpr std::size_t nonce_offset = 76;

    Header() = default;

    explicit Header(ByteView bytes) : size_(bytes.size()) {
        if (size_ != plain_size && size_ != extended_size) {
            throw std::invalid_argument("a header has 80 or 144 bytes, not " + std::to_string(size_));
        }
        std::ranges::copy(bytes, bytes_.begin());
    }

    ByteView bytes() const { return {bytes_.data(), size_}; }
    bool extended() const { return size_ == extended_size; }

    u32 version() const { return load_le<u32>(bytes_, version_offset); }
    u32 time() const { return load_le<u32>(bytes_, time_offset); }
    u32 bits() const { return load_le<u32>(bytes_, bits_offset); }
    u32 nonce() const { return load_le<u32>(bytes_, nonce_offset); }

    Header with_version(u32 version) const { return with_word(version_offset, version); }
    Header with_time(u32 time) const { return with_word(time_offset, time); }
    Header with_nonce(u32 nonce) const { return with_word(nonce_offset, nonce); }

    bool operator==(const Header&) const = default;

private:
    Header with_word(std::size_t offset, u32 word) const {
        Header changed = *this;
        store_le(changed.bytes_, offset, word);
        return changed;
    }

    std::array<u8, extended_size> bytes_{};
    std::size_t size_ = plain_size;
};

}  // namespace lodeminer
