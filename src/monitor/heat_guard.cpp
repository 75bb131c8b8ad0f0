#include "monitor/heat_guard.hpp"

namespace lodeminer::monitor {

HeatGuard::HeatGuard(double max_celsius, std::optional<double> resume_celsius, Log log, Switch set_too_hot)
    : max_celsius_(max_celsius),
      resume_celsius_(resume_celsius.value_or(max_celsius - default_cooling)),
      log_(std::move(log)),
      set_too_hot_(std::move(set_too_hot)) {}

void HeatGuard::check(const Snapshot& snapshot) {
    for (const Card& card : snapshot.cards) {
        if (!card.work.gpu) continue;
        CardState& state = states_[card.work.gpu->index];
        if (!update(state, card)) continue;
        for (std::size_t i = 0; i < snapshot.rig.workers.size(); ++i) {
            if (&snapshot.card_of(snapshot.rig.workers[i]) == &card) set_too_hot_(i, state.too_hot);
        }
    }
}

bool HeatGuard::update(CardState& state, const Card& card) const {
    const std::optional<double> celsius = card.reading.celsius;
    const bool warned = std::exchange(state.warned, !celsius);
    if (!celsius) {
        if (!warned) {
            log_.warning("GPU #{}: its temperature is unknown, so {}", card.id(),
                         state.too_hot ? "it stays paused" : "--max-temp cannot protect it");
        }
        return false;
    }
    if (!state.too_hot && *celsius > max_celsius_) {
        log_.warning("GPU #{}: {} C is above {} C; pausing until it is below {} C", card.id(), *celsius,
                     max_celsius_, resume_celsius_);
    } else if (state.too_hot && *celsius < resume_celsius_) {
        log_.notice("GPU #{}: cooled to {} C; resuming", card.id(), *celsius);
    } else {
        return false;
    }
    state.too_hot = !state.too_hot;
    return true;
}

}  // namespace lodeminer::monitor
