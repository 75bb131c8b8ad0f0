#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "lodeminer/bytes.hpp"

namespace lodeminer {

// Finds the best of a device's tunings by giving each a few trials on real work. It reads no clock.
class Tuner {
public:
    using Seconds = std::chrono::duration<double>;

    Tuner(std::vector<std::string> names, bool by_energy);

    bool done() const { return names_.size() == 1 || trials_ > rounds * names_.size(); }
    bool wants_energy() const { return by_energy_ && !done(); }
    // The one on trial, or at last the best.
    unsigned current() const;
    // What the trial still needs, which may be spread over several scans.
    Seconds time_left() const { return done() ? Seconds::max() : trial_time() - trial_.time; }

    // What the device did since the last call, with the reading of its energy counter if that is wanted.
    void record(u64 nonces, Seconds elapsed, std::optional<double> joules);
    // No batch is in flight. Begins the next trial if this one has had its time.
    void pause();

    std::string report() const;

private:
    // A host that stalls spoils a trial, so each tuning is judged by the best of its own.
    static constexpr unsigned rounds = 2;

    // A step of the energy counter.
    struct Mark {
        u64 nonces = 0;
        double joules = 0;
    };

    struct Trial {
        u64 nonces = 0;
        Seconds time{};
        std::optional<double> joules;
        std::optional<Mark> first;
        Mark last;
    };

    struct Score {
        double per_joule = 0;  // zero unless measured
        double per_second = 0;

        auto operator<=>(const Score&) const = default;
    };

    Seconds trial_time() const;

    std::vector<std::string> names_;
    bool by_energy_;
    std::vector<Score> scores_;
    unsigned trials_ = 0;  // that have ended; the first only warms the card up
    Trial trial_;
};

}  // namespace lodeminer
