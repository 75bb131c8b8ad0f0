#pragma once

#include <cuda_runtime.h>

#include <type_traits>
#include <utility>

#include "cuda/words.hpp"

// All intrinsics and inline PTX live here, each beside a plain twin that runs on the host, and in
// constant expressions where those need it.

#define DEVICE __device__ __forceinline__
#define HOST_DEVICE __host__ __device__ __forceinline__

namespace lodeminer::cuda {

constexpr u32 whole_warp = 0xffffffff;

template <class Body, int... Index>
HOST_DEVICE constexpr void for_each_index(Body& body, std::integer_sequence<int, Index...> /*indices*/) {
    (body(std::integral_constant<int, Index>{}), ...);
}

// Calls body(0) to body(Count - 1), each index a constant expression, so that arrays stay in registers.
template <int Count, class Body>
HOST_DEVICE constexpr void unrolled(Body&& body) {
    for_each_index(body, std::make_integer_sequence<int, Count>{});
}

// Calls body(index) with a constant expression, for an index that is only known at run time and is below End.
template <int End, int First = 0, class Body>
HOST_DEVICE constexpr void branch_on(u32 index, Body&& body) {
    constexpr int middle = (First + End) / 2;
    if constexpr (End - First == 1) {
        body(std::integral_constant<int, First>{});
    } else if (index < middle) {
        branch_on<middle, First>(index, body);
    } else {
        branch_on<End, middle>(index, body);
    }
}

HOST_DEVICE constexpr u32 low_half(u64 word) { return static_cast<u32>(word); }
HOST_DEVICE constexpr u32 high_half(u64 word) { return static_cast<u32>(word >> 32); }

HOST_DEVICE u64 join_halves(u32 low, u32 high) {
#ifdef __CUDA_ARCH__
    // Given a shift and an or, the compiler rebuilds 64-bit operations from the halves and makes worse code.
    u64 word;
    asm("mov.b64 %0, {%1, %2};" : "=l"(word) : "r"(low), "r"(high));
    return word;
#else
    return u64{high} << 32 | low;
#endif
}

// The upper half of (high:low) << bits, for bits below 32.
HOST_DEVICE constexpr u32 funnel_left(u32 low, u32 high, u32 bits) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {
        return __funnelshift_l(low, high, bits);
    }
#endif
    return high_half((u64{high} << 32 | low) << bits);
}

template <int Bits>
HOST_DEVICE constexpr u32 rotl32(u32 word) {
    return Bits % 32 == 0 ? word : funnel_left(word, word, Bits % 32);
}

template <int Bits>
HOST_DEVICE constexpr u32 rotr32(u32 word) {
    return rotl32<32 - Bits>(word);
}

template <int Bits>
HOST_DEVICE u64 rotl64(u64 word) {
    const u32 low = Bits % 64 < 32 ? low_half(word) : high_half(word);
    const u32 high = Bits % 64 < 32 ? high_half(word) : low_half(word);
    if constexpr (Bits % 32 == 0) {
        return join_halves(low, high);
    } else {
        return join_halves(funnel_left(high, low, Bits % 32), funnel_left(low, high, Bits % 32));
    }
}

template <int Bits>
HOST_DEVICE u64 rotr64(u64 word) {
    return rotl64<64 - Bits>(word);
}

// Nibble i of `selector`, from 0 to 7, names the byte of (high:low) that becomes byte i.
HOST_DEVICE constexpr u32 pick_bytes(u32 low, u32 high, u32 selector) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {
        return __byte_perm(low, high, selector);
    }
#endif
    u32 picked = 0;
    for (u32 i = 0; i < 4; ++i)
        picked |= (low_half((u64{high} << 32 | low) >> 8 * (selector >> 4 * i & 7)) & 255) << 8 * i;
    return picked;
}

HOST_DEVICE u32 swap_bytes(u32 word) { return pick_bytes(word, 0, 0x0123); }

// Each byte becomes 0xff if its top bit is set, and otherwise 0.
HOST_DEVICE u32 spread_top_bits(u32 word) {
#ifdef __CUDA_ARCH__
    u32 spread;
    asm("prmt.b32 %0, %1, 0, 0xba98;" : "=r"(spread) : "r"(word));
    return spread;
#else
    return (word >> 7 & 0x01010101) * 0xff;
#endif
}

// Any function of three bits, in one instruction. Its truth table is the function of gate_a, gate_b and
// gate_c.
constexpr int gate_a = 0xf0;
constexpr int gate_b = 0xcc;
constexpr int gate_c = 0xaa;

template <int Table>
HOST_DEVICE constexpr u32 gate(u32 a, u32 b, u32 c) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {
        u32 result;
        asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table & 255));
        return result;
    }
#endif
    const auto choose = [](u32 bit, u32 set, u32 clear) { return (bit & set) | (~bit & clear); };
    const auto row = [&](int i) {
        return choose(c, (Table >> i & 2) != 0 ? ~0U : 0, (Table >> i & 1) != 0 ? ~0U : 0);
    };
    return choose(a, choose(b, row(6), row(4)), choose(b, row(2), row(0)));
}

HOST_DEVICE constexpr u32 xor3(u32 a, u32 b, u32 c) { return gate<gate_a ^ gate_b ^ gate_c>(a, b, c); }

// Keeps whatever is computed from `word` below this point.
DEVICE void pin([[maybe_unused]] u32& word) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(word));
#endif
}

DEVICE void pin([[maybe_unused]] u64& word) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+l"(word));
#endif
}

// The bits of `set` where the mask has ones, and those of `clear` elsewhere.
HOST_DEVICE constexpr u32 choose_bits(u32 mask, u32 set, u32 clear) {
    return gate<(gate_a & gate_b) | (~gate_a & gate_c)>(mask, set, clear);
}

// `condition ? set : clear`, as one instruction. For sm_120 the compiler would make two moves of it.
HOST_DEVICE u32 select(bool condition, u32 set, u32 clear) {
#ifdef __CUDA_ARCH__
    u32 chosen;
    asm("{.reg .pred p; setp.ne.u32 p, %3, 0; selp.b32 %0, %1, %2, p;}"
        : "=r"(chosen)
        : "r"(set), "r"(clear), "r"(static_cast<u32>(condition)));
    return chosen;
#else
    return condition ? set : clear;
#endif
}

// The multiply unit runs beside the integer unit, and hashes leave it idle. What follows moves work to it.

// The sum of the four products of bytes, plus `base`: picks a byte, scales it and makes an address in one
// step.
HOST_DEVICE u32 dot_bytes(u32 word, u32 weights, u32 base) {
#ifdef __CUDA_ARCH__
    return __dp4a(word, weights, base);
#else
    for (u32 shift = 0; shift < 32; shift += 8) base += (word >> shift & 255) * (weights >> shift & 255);
    return base;
#endif
}

// As one instruction. Left to itself, the compiler computes products ahead of a loop and runs out of
// registers.
HOST_DEVICE u32 multiply_add(u32 a, u32 b, u32 addend) {
#ifdef __CUDA_ARCH__
    u32 sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(addend));
    return sum;
#else
    return a * b + addend;
#endif
}

// A 1 that the compiler cannot see, so that it keeps a multiplication. Every grid here has one dimension.
HOST_DEVICE u32 opaque_one() {
#ifdef __CUDA_ARCH__
    return gridDim.z;
#else
    return 1;
#endif
}

HOST_DEVICE constexpr u32 add_on_multiplier(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {
        u32 sum;
        asm("mad.lo.u32 %0, %1, %3, %2;" : "=r"(sum) : "r"(a), "r"(b), "r"(opaque_one()));
        return sum;
    }
#endif
    return a + b;
}

// Only the upper half moves: the multiply unit takes a carry but makes none.
HOST_DEVICE u64 add_on_multiplier(u64 a, u64 b) {
#ifdef __CUDA_ARCH__
    u32 low;
    u32 high;
    asm("add.cc.u32 %0, %2, %4; madc.lo.u32 %1, %5, %6, %3;"
        : "=&r"(low), "=r"(high)
        : "r"(low_half(a)), "r"(high_half(a)), "r"(low_half(b)), "r"(high_half(b)), "r"(opaque_one()));
    return join_halves(low, high);
#else
    return a + b;
#endif
}

// `if (condition) to = from`. The old value is multiplied by zero, lest the compiler fall back on a
// selection.
HOST_DEVICE void move_on_multiplier_if(bool condition, u32& to, u32 from) {
#ifdef __CUDA_ARCH__
    asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p mad.lo.u32 %0, %0, %3, %2;}"
        : "+r"(to)
        : "r"(static_cast<u32>(condition)), "r"(from), "r"(opaque_one() - 1));
#else
    if (condition) to = from;
#endif
}

// The units over which a hash spreads its work. Each further one takes more instructions, and so more energy.
//
// Data-centre cards have a double-precision unit as wide as the integer one (Card::fast_doubles), and it can
// shift: the bits of a double below 2^53 are a plain integer, counting steps of 2^-1074. On any other card
// this is 32 times slower than a shift.
enum class Units { integer, with_multiplier, with_doubles };

template <Units Where, class Word>
HOST_DEVICE constexpr Word add_on(Word a, Word b) {
    return Where == Units::integer ? a + b : add_on_multiplier(a, b);
}

// word * Factor >> Bits, which must be below 2^53.
template <u64 Factor, int Bits>
HOST_DEVICE u64 scale_on_doubles(u32 word) {
    static_assert(0xffffffff * Factor >> Bits >> 53 == 0);
#ifdef __CUDA_ARCH__
    constexpr double factor = static_cast<double>(Factor) / static_cast<double>(u64{1} << Bits);
    const double denormal = __longlong_as_double(static_cast<long long>(join_halves(word, 0)));
    return __double_as_longlong(__dmul_rz(denormal, factor));
#else
    return word * Factor >> Bits;
#endif
}

// Shared memory goes by 32-bit addresses, which dot_bytes can compute.
using SharedAddress = u32;

extern __shared__ uint4
    dynamic_shared_memory[];  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

DEVICE SharedAddress shared_memory() {
    return static_cast<u32>(__cvta_generic_to_shared(dynamic_shared_memory));
}

template <class Item>
DEVICE Item& shared_at(SharedAddress address) {
    return *static_cast<Item*>(__cvta_shared_to_generic(address));
}

// Waits until `threads` of the block, whole warps, have come to this barrier. Number 0 is __syncthreads's.
DEVICE void sync_at(u32 barrier, u32 threads) { __barrier_sync_count(barrier, threads); }

DEVICE u32 lane_index() { return threadIdx.x % warp_size; }

// Waits for those of the block's threads that have not ended. No result may depend on it. Teams meet
// here from different places in the code, which PTX allows only for this unaligned form.
DEVICE void sync_remaining_threads() { __barrier_sync(0); }

// Takes `count` items from a counter for the whole warp, and gives every lane the first one's index.
DEVICE u32 take_for_warp(u32* counter, u32 count) {
    return __shfl_sync(whole_warp, lane_index() == 0 ? atomicAdd(counter, count) : 0, 0);
}

}  // namespace lodeminer::cuda
