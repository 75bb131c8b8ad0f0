#pragma once

#include <algorithm>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// The nonces from `begin` up to but not including `end`. The bounds have 64 bits so that 0xffffffff needs no
// special case.
struct NonceRange {
    static constexpr u64 nonce_count = u64{1} << 32;

    u64 begin = 0;
    u64 end = 0;

    static constexpr NonceRange all() { return {0, nonce_count}; }

    constexpr u64 size() const { return end - begin; }
    constexpr bool empty() const { return begin == end; }
    constexpr bool contains(u64 nonce) const { return begin <= nonce && nonce < end; }

    // Removes and returns the first `count` nonces, or all that are left.
    constexpr NonceRange take(u64 count) {
        const NonceRange front{begin, begin + std::min(count, size())};
        begin = front.end;
        return front;
    }

    bool operator==(const NonceRange&) const = default;
};

}  // namespace lodeminer
