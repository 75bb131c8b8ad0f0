#include "monitor/history.hpp"

#include <algorithm>

#include "monitor/snapshot.hpp"

namespace lodeminer::monitor {

void History::add(const RigStatus& rig, Seconds now, std::int64_t unix_time) {
    add_records(rig, unix_time);
    const double credited = rig.total_shares().credited_hashes;
    if (curve_.points.empty()) {
        curve_.points.push_back({.time = now});
    } else if (const Totals last = curve_.points.back(); now > last.time) {
        add_point({.time = now,
                   .hashes = last.hashes + total_rate(rig) * (now - last.time).count(),
                   .credited = last.credited + credited - last_credited_.value_or(credited)});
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
    if (curve_.points.size() > 1 &&
        curve_.points.back().time - curve_.points[curve_.points.size() - 2].time < curve_.step)
        curve_.points.pop_back();
    curve_.points.push_back(totals);
    if (curve_.points.size() <= max_points) return;

    const Seconds span = curve_.points.back().time - curve_.points.front().time;
    if (span > chart_span) {
        curve_.points.pop_front();
        return;
    }
    std::deque<Totals> thinned;
    for (std::size_t i = 0; i < curve_.points.size(); i += 2) thinned.push_back(curve_.points[i]);
    curve_.points = std::move(thinned);
    // The coarsest step leaves room to pass the span before the points run out again.
    curve_.step = std::min(2 * span / max_points, chart_span / (max_points - 2));
}

std::vector<ChartPoint> History::chart() const {
    std::vector<ChartPoint> chart;
    std::size_t window_start = 0;
    for (std::size_t i = 1; i < curve_.points.size(); ++i) {
        const Totals& point = curve_.points[i];
        const Totals& before = curve_.points[i - 1];
        while (point.time - curve_.points[window_start + 1].time >= credit_window) ++window_start;
        const Totals& start = curve_.points[window_start];
        chart.push_back(
            {.age_seconds = (curve_.points.back().time - point.time).count(),
             .hash_rate = (point.hashes - before.hashes) / (point.time - before.time).count(),
             .credited_rate = (point.credited - start.credited) / (point.time - start.time).count()});
    }
    return chart;
}

}  // namespace lodeminer::monitor
