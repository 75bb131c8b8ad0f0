#include "monitor/history.hpp"

#include <algorithm>

#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

void History::add(const RigStatus& rig, Seconds now, std::int64_t unix_time) {
    add_records(rig, unix_time);
    const double credited = total_shares(rig).credited_hashes;
    if (points_.empty()) {
        points_.push_back({.time = now});
    } else if (const Totals last = points_.back(); now > last.time) {
        // The pools' total falls when a reload drops one of them.
        add_point({.time = now,
                   .hashes = last.hashes + total_rate(rig) * (now - last.time).count(),
                   .credited = last.credited + std::max(credited - last_credited_, 0.0)});
    }
    last_credited_ = credited;
}

void History::add_records(const RigStatus& rig, std::int64_t unix_time) {
    const PoolStatus pool = current_pool(rig);
    records_.resize(rig.workers.size());
    for (std::size_t i = 0; i < std::min(rig.workers.size(), last_workers_.size()); ++i) {
        const WorkerStatus& worker = rig.workers[i];
        const WorkerStatus& before = last_workers_[i];
        if (worker.hashes <= before.hashes) continue;
        if (records_[i].size() == max_records) records_[i].pop_front();
        records_[i].push_back({.id = next_id_++,
                               .unix_time = unix_time,
                               .gpu = gpu_number(rig, i),
                               .height = pool.height.value_or(0),
                               .difficulty = known_difficulty(pool),
                               .hash_rate = worker.hash_rate,
                               .hashes = worker.hashes - before.hashes,
                               .solutions = worker.solutions - before.solutions});
    }
    last_workers_ = rig.workers;
}

void History::add_point(const Totals& totals) {
    if (points_.size() > 1 && points_.back().time - points_[points_.size() - 2].time < step_)
        points_.pop_back();
    points_.push_back(totals);
    if (points_.size() <= max_points) return;

    const Seconds span = points_.back().time - points_.front().time;
    if (span > chart_span) {
        points_.pop_front();
        return;
    }
    std::deque<Totals> thinned;
    for (std::size_t i = 0; i < points_.size(); i += 2) thinned.push_back(points_[i]);
    points_ = std::move(thinned);
    // The coarsest step leaves room to pass the span before the points run out again.
    step_ = std::min(2 * span / max_points, chart_span / (max_points - 2));
}

std::vector<ChartPoint> History::chart() const {
    std::vector<ChartPoint> chart;
    std::size_t window_start = 0;
    for (std::size_t i = 1; i < points_.size(); ++i) {
        const Totals& point = points_[i];
        const Totals& before = points_[i - 1];
        while (point.time - points_[window_start + 1].time >= credit_window) ++window_start;
        const Totals& start = points_[window_start];
        chart.push_back(
            {.age_seconds = (points_.back().time - point.time).count(),
             .hash_rate = (point.hashes - before.hashes) / (point.time - before.time).count(),
             .credited_rate = (point.credited - start.credited) / (point.time - start.time).count()});
    }
    return chart;
}

}  // namespace lodeminer::monitor
