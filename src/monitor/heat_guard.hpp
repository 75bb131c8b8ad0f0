#pragma once

#include <functional>
#include <map>

#include "monitor/snapshot.hpp"
#include "support/log.hpp"

namespace lodeminer::monitor {

// Pauses a card above one temperature and resumes it below another. A card whose sensor cannot be read keeps
// its state, so one that was too hot does not start again blind.
class HeatGuard {
public:
    using Switch = std::function<void(std::size_t worker, bool too_hot)>;

    static constexpr double default_cooling = 5;

    HeatGuard(double max_celsius, std::optional<double> resume_celsius, Log log, Switch set_too_hot);

    void check(const Snapshot& snapshot);

private:
    struct CardState {
        bool too_hot = false;
        bool warned = false;  // that it cannot be read
    };

    // Whether the card's state changed.
    bool update(CardState& state, const Card& card) const;

    double max_celsius_;
    double resume_celsius_;
    Log log_;
    Switch set_too_hot_;
    std::map<int, CardState> states_;
};

}  // namespace lodeminer::monitor
