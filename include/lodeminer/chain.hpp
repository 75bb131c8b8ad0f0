#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "lodeminer/header.hpp"
#include "lodeminer/small_list.hpp"

// The language in which an algorithm says what is hashed. One chain drives both the GPU and the CPU check.
namespace lodeminer {

namespace cuda {
struct KernelKind;
}

// A stage's result. One of 32 bytes is followed by zeros.
using StageOutput = std::array<u8, 64>;

// A hash, or a small step between hashes. cuda/hashes/stages.cmake lists those that any chain may use.
struct Stage {
    std::string_view name;
    // It hashes the header, or the 32 or 64 bytes that the stage before it gave. Any other stage reads a
    // whole StageOutput, and so cannot come first.
    bool takes_any_input = true;
    unsigned output_bytes = 0;
    StageOutput (*on_cpu)(ByteView input) = nullptr;
    // A kernel that runs it on every input that it takes, in 64 KB of shared memory.
    const cuda::KernelKind& (*kernel)() = nullptr;

    constexpr bool operator==(const Stage& other) const { return name == other.name; }
};

using Route = SmallList<Stage, 4>;

// One stage, or a choice among routes that is made by the value about to be hashed: its first little-endian
// word, from `first_bit` up, modulo the number of routes.
struct Step {
    static constexpr unsigned max_routes = 24;

    SmallList<Route, 2> listed;
    // The routes are all the orders of the one listed, numbered lexicographically.
    bool in_any_order = false;
    u32 first_bit = 0;

    constexpr Step() = default;
    constexpr Step(const Stage& stage) : listed{Route{stage}} {}

    constexpr unsigned routes() const {
        if (!in_any_order) return listed.size();
        unsigned orders = 1;
        for (unsigned count = 2; count <= listed[0].size(); ++count) orders *= count;
        return orders;
    }

    constexpr Route route(unsigned index) const {
        if (!in_any_order) return listed[index];
        Route stages = listed[0];
        unsigned orders = routes();
        for (Stage* next = stages.begin(); next != stages.end(); ++next, index %= orders) {
            orders /= static_cast<unsigned>(stages.end() - next);
            std::rotate(next, next + index / orders, next + index / orders + 1);
        }
        return stages;
    }

    constexpr bool is_choice() const { return routes() > 1; }
    constexpr Route route_for(u32 first_word) const { return route((first_word >> first_bit) % routes()); }

    bool operator==(const Step&) const = default;
};

// Chooses by one bit of the first word.
constexpr Step if_bit(u32 bit, const Route& set, const Route& clear) {
    Step step;
    step.listed = {clear, set};
    step.first_bit = bit;
    return step;
}

// Runs every stage once.
constexpr Step in_any_order(const Route& stages) {
    Step step;
    step.listed = {stages};
    step.in_any_order = true;
    return step;
}

// The first step reads the header. The digest is the first 32 bytes of the last output.
class Chain {
public:
    static constexpr unsigned max_steps = 48;

    // A chain that breaks one of the rules below does not compile.
    consteval Chain(std::initializer_list<Step> steps) : Chain(std::span{steps}) {}

    // For a chain that is put together from a header. Hashes in a row never break a rule.
    constexpr explicit Chain(std::span<const Step> steps) {
        require(!steps.empty() && steps.size() <= max_steps, "a chain has 1 to 48 steps");
        for (const Step& step : steps) {
            require(step.routes() > 0 && step.first_bit < 32, "a choice needs routes and a bit below 32");
            for (unsigned i = 0; i < step.routes(); ++i) {
                require(!step.route(i).empty(), "a route needs a stage");
                require(step.route(i).back().output_bytes == step.route(0).back().output_bytes,
                        "the routes of a choice must end in outputs of one size");
            }
            steps_.push_back(step);
        }
        require(!steps[0].is_choice() && steps[0].route(0)[0].takes_any_input, "a chain begins with a hash");
    }

    constexpr const Step* begin() const { return steps_.begin(); }
    constexpr const Step* end() const { return steps_.end(); }

    bool operator==(const Chain&) const = default;

private:
    static constexpr void require(bool holds, const char* rule) {
        if (!holds) throw std::invalid_argument(rule);
    }

    SmallList<Step, max_steps> steps_;
};

using ChainOf = Chain (*)(const Header& header);

// `Hashes` is a chain, or a function that gives the chain for a header. That must not depend on the nonce.
template <const auto& Hashes>
Chain chain_of(const Header& header) {
    if constexpr (std::is_invocable_v<decltype(Hashes), Header>) {
        return Hashes(header);
    } else {
        return Hashes;
    }
}

}  // namespace lodeminer
