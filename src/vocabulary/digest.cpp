#include "lodeminer/digest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "lodeminer/hex.hpp"

namespace lodeminer {
namespace {

constexpr double difficulty_one = 0xffffp208;
constexpr double digest_count = 0x1p256;

double to_double(const Digest& digest) {
    double value = 0;
    for (auto byte = digest.bytes.rbegin(); byte != digest.bytes.rend(); ++byte) value = value * 256 + *byte;
    return value;
}

// floor(numerator * 2^exponent / divisor), capped. Long division keeps all 256 bits exact.
Target quotient(u64 numerator, int exponent, double divisor) {
    if (!std::isfinite(divisor) || divisor <= 0)
        throw std::invalid_argument("a difficulty must be above zero");
    constexpr int mantissa_bits = std::numeric_limits<double>::digits;
    int divisor_exponent = 0;
    const auto mantissa = static_cast<u64>(std::ldexp(std::frexp(divisor, &divisor_exponent), mantissa_bits));

    Target target;
    u64 remainder = numerator;
    for (int bit = exponent - divisor_exponent + mantissa_bits; bit >= 0; --bit, remainder *= 2) {
        if (remainder < mantissa) continue;
        if (bit >= 256) {
            target.limit.bytes.fill(0xff);
            break;
        }
        remainder -= mantissa;
        target.limit.bytes[static_cast<std::size_t>(bit / 8)] |= static_cast<u8>(1 << bit % 8);
    }
    return target;
}

}  // namespace

Digest Digest::from_bytes(ByteView bytes) {
    Digest digest;
    if (bytes.size() != digest.bytes.size()) {
        throw std::invalid_argument("expected 64 hex digits, not " + std::to_string(2 * bytes.size()));
    }
    std::ranges::copy(bytes, digest.bytes.begin());
    return digest;
}

Digest Digest::from_display_hex(std::string_view hex) { return from_bytes(reversed(from_hex(hex))); }

std::string Digest::display_hex() const { return to_hex(reversed(bytes)); }

double Digest::difficulty() const { return difficulty_one / std::max(to_double(*this), 1.0); }

Target Target::from_compact(u32 bits) {
    if ((bits & 0x800000) != 0) throw std::invalid_argument("nBits encode a negative target");
    Target target;
    for (u32 i = 0; i < 3; ++i) {
        const auto byte = static_cast<u8>(bits >> 8 * i);
        const u32 end = (bits >> 24) + i;
        if (byte == 0 || end < 3) continue;
        if (end - 3 >= 32) throw std::invalid_argument("nBits encode a target of more than 256 bits");
        target.limit.bytes[end - 3] = byte;
    }
    if (target.limit == Digest{}) throw std::invalid_argument("nBits encode a target of zero");
    return target;
}

Target Target::from_difficulty(double difficulty) { return quotient(0xffff, 208, difficulty); }

Target Target::one_in(double hashes) { return quotient(1, 256, hashes); }

bool Target::met_by(const Digest& digest) const {
    return !std::lexicographical_compare(limit.bytes.rbegin(), limit.bytes.rend(), digest.bytes.rbegin(),
                                         digest.bytes.rend());
}

double Target::hashes_per_solution() const { return digest_count / (to_double(limit) + 1); }

}  // namespace lodeminer
