#pragma once

#include <chrono>
#include <deque>
#include <vector>

#include "lodeminer/status.hpp"

namespace lodeminer::monitor {

// What one worker did between two samples.
struct WorkRecord {
    u64 id = 0;
    std::int64_t unix_time = 0;
    int gpu = 0;
    u64 height = 0;
    double difficulty = 0;
    double hash_rate = 0;
    u64 hashes = 0;
    u64 solutions = 0;
};

struct ChartPoint {
    double age_seconds = 0;  // before the latest sample
    double hash_rate = 0;    // the mean since the point before
    double credited_rate =
        0;  // the mean over the `credit_window` that ends here, or as much as there is of it
};

// The rig's past, in bounded memory: the chart grows coarser until it spans a day, and then slides.
class History {
public:
    using Seconds = std::chrono::duration<double>;

    static constexpr std::size_t max_records = 50;
    static constexpr std::size_t max_points = 360;
    static constexpr Seconds chart_span = std::chrono::hours{24};
    static constexpr Seconds credit_window = std::chrono::minutes{15};

    // Running totals, so that any point can be dropped without changing the means around it.
    struct Totals {
        Seconds time{};
        double hashes = 0;
        double credited = 0;
    };

    // All that the chart is made from.
    struct Curve {
        std::deque<Totals> points;  // the last is the latest sample, however close to the one before
        Seconds step{};
    };

    History() = default;
    // Carries on from an earlier process, on the same clock.
    explicit History(Curve curve) : curve_(std::move(curve)) {}

    const Curve& curve() const { return curve_; }

    // `now` is on any clock that never goes back.
    void add(const RigStatus& rig, Seconds now, std::int64_t unix_time);

    // Oldest first.
    std::vector<ChartPoint> chart() const;
    // Each worker's last `max_records`, oldest first.
    const std::vector<std::deque<WorkRecord>>& records() const { return records_; }

private:
    void add_records(const RigStatus& rig, std::int64_t unix_time);
    void add_point(const Totals& totals);

    std::vector<WorkerStatus> last_workers_;
    std::optional<double> last_credited_;
    std::vector<std::deque<WorkRecord>> records_;
    u64 next_id_ = 0;
    Curve curve_;
};

}  // namespace lodeminer::monitor
