#pragma once

#include <algorithm>
#include <random>

#include "pool/clock.hpp"

namespace lodeminer::pool {

// Pauses that double from a second up to a ceiling. Each is cut by a random part of up to half, so that rigs
// that lost their pool together do not return together.
class Backoff {
public:
    explicit Backoff(Duration ceiling, unsigned seed = std::random_device{}()) : random_(seed) {
        set_ceiling(ceiling);
    }

    void set_ceiling(Duration ceiling) {
        ceiling_ = std::max<Duration>(ceiling, std::chrono::milliseconds{200});
    }

    Duration next_pause() {
        const Duration doubled = std::chrono::seconds{1U << std::min(setbacks_++, 20U)};
        const Duration::rep longest = std::min(doubled, ceiling_).count();
        return Duration{std::uniform_int_distribution{longest / 2, longest}(random_)};
    }

    unsigned setbacks() const { return setbacks_; }
    void reset() { setbacks_ = 0; }

private:
    Duration ceiling_{};
    std::mt19937 random_;
    unsigned setbacks_ = 0;
};

}  // namespace lodeminer::pool
