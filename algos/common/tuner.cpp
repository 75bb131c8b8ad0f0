#include "algos/common/tuner.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace lodeminer {
namespace {

// The energy counter moves only about ten times a second, and lags behind a change of kernel.
constexpr Tuner::Seconds energy_trial_time{1.5};
constexpr Tuner::Seconds settling_time{0.3};
constexpr Tuner::Seconds speed_trial_time{0.06};

}  // namespace

Tuner::Tuner(std::vector<std::string> names, bool by_energy)
    : names_(std::move(names)), by_energy_(by_energy), scores_(names_.size()) {}

Tuner::Seconds Tuner::trial_time() const {
    return by_energy_ && trials_ > 0 ? energy_trial_time : speed_trial_time;
}

unsigned Tuner::current() const {
    if (done()) return static_cast<unsigned>(std::ranges::max_element(scores_) - scores_.begin());
    return static_cast<unsigned>(trials_ % names_.size());
}

void Tuner::record(u64 nonces, Seconds elapsed, std::optional<double> joules) {
    trial_.nonces += nonces;
    trial_.time += elapsed;
    const std::optional<double> before = std::exchange(trial_.joules, joules);
    if (!before || !joules || *joules <= *before || trial_.time < settling_time) return;
    trial_.last = {trial_.nonces, *joules};
    if (!trial_.first) trial_.first = trial_.last;
}

void Tuner::pause() {
    if (time_left() > Seconds::zero()) return;
    const Trial ended = std::exchange(trial_, {});
    Score score{.per_second = static_cast<double>(ended.nonces) / ended.time.count()};
    if (ended.first && ended.last.joules > ended.first->joules)
        score.per_joule = static_cast<double>(ended.last.nonces - ended.first->nonces) /
                          (ended.last.joules - ended.first->joules);
    if (trials_ > 0) scores_[current()] = std::max(scores_[current()], score);
    ++trials_;
}

std::string Tuner::report() const {
    std::string text = std::format("keeps '{}'", names_[current()]);
    for (std::size_t i = 0; i < names_.size(); ++i) {
        text +=
            std::format("{} '{}' {:.5g} MH/s", i == 0 ? ":" : ",", names_[i], scores_[i].per_second / 1e6);
        if (scores_[i].per_joule > 0) text += std::format(" and {:.4g} MH/J", scores_[i].per_joule / 1e6);
    }
    return text;
}

}  // namespace lodeminer
