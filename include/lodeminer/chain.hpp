#pragma once

#include <algorithm>
#include <string_view>

#include "lodeminer/header.hpp"
#include "lodeminer/small_list.hpp"

// The language in which an algorithm says what is hashed. One chain drives both the GPU and the CPU check.
namespace lodeminer {

// Each stage reads the whole output of the one before it; the first reads the header. The digest is the first
// 32 bytes of the last output.
enum class Stage : u8 {
    blake512,
    bmw512,
    cubehash512,
    echo512,
    fugue512,
    groestl512,
    jh512,
    keccak256,
    keccak512,
    lyra2,  // each 32-byte half on its own
    sha256,
    skein512,
    streebog256,  // both Streebogs take message and result as big-endian numbers
    streebog512,
    whirlpool,
    whirlpool_t,
    fold16,    // 32 bytes: x[i] ^ x[i + 16]
    fold32,    // 32 bytes: x[i] ^ x[i + 32]
    reverse,   // 32 bytes, back to front
    zr5_seal,  // the header again, its proof-of-knowledge field derived from the value so far
};

std::string_view name_of(Stage stage);

using Route = SmallList<Stage, 4>;

// One stage, or a choice among routes that is made by the value about to be hashed: its first little-endian
// word, shifted right by `shift`, modulo the number of routes.
struct Step {
    static constexpr unsigned max_routes = 24;

    SmallList<Route, max_routes> routes;
    u32 shift = 0;

    constexpr Step() = default;
    constexpr Step(Stage stage) : routes{Route{stage}} {}

    constexpr bool is_choice() const { return routes.size() > 1; }
    constexpr const Route& route_for(u32 first_word) const {
        return routes[(first_word >> shift) % routes.size()];
    }

    bool operator==(const Step&) const = default;
};

using Chain = SmallList<Step, 12>;

// Whether the chain derives a field of the header itself.
bool seals_header(const Chain& chain);

// The header as the chain's first stage reads it: with such a field zeroed.
Header first_hashed(const Chain& chain, const Header& header);

// Chooses by one bit of the first byte.
constexpr Step if_bit(u32 bit, const Route& set, const Route& clear) {
    Step step;
    step.routes = {clear, set};
    step.shift = bit;
    return step;
}

// Runs every stage once. The orders are numbered lexicographically, starting from the one given.
constexpr Step in_any_order(const Route& stages) {
    SmallList<unsigned, 4> order;
    for (unsigned i = 0; i < stages.size(); ++i) order.push_back(i);
    Step step;
    do {
        Route route;
        for (const unsigned i : order) route.push_back(stages[i]);
        step.routes.push_back(route);
    } while (std::next_permutation(order.begin(), order.end()));
    return step;
}

}  // namespace lodeminer
