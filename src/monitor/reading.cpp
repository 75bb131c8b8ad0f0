#include "monitor/reading.hpp"

namespace lodeminer::monitor {

std::optional<double> mean_watts(const CardReading& earlier, const CardReading& later) {
    const std::chrono::duration<double> elapsed = later.taken - earlier.taken;
    if (!earlier.joules || !later.joules || *later.joules <= *earlier.joules || elapsed.count() <= 0) {
        return later.watts;
    }
    return (*later.joules - *earlier.joules) / elapsed.count();
}

std::optional<double> hashes_per_joule(double hash_rate, std::optional<double> watts) {
    return watts > 0.0 ? std::optional{hash_rate / *watts} : std::nullopt;
}

}  // namespace lodeminer::monitor
