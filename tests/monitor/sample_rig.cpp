#include "sample_rig.hpp"

namespace lodeminer::test {
namespace {

using namespace std::chrono_literals;

WorkerStatus sample_worker(int index, const std::string& pci_address, int pci_bus, double hash_rate) {
    return {.gpu = GpuInfo{.index = index,
                           .name = "NVIDIA GeForce RTX 4090",
                           .uuid = "GPU-" + std::to_string(index),
                           .pci_address = pci_address,
                           .pci_bus = pci_bus,
                           .compute_major = 8,
                           .compute_minor = 9,
                           .clock_mhz = 2520,
                           .memory_clock_mhz = 10501,
                           .memory_bytes = u64{24} << 30},
            .state = WorkerState::mining,
            .hash_rate = hash_rate,
            .solutions = 12,
            .wrong_results = 1,
            .batch_size = 3 << 24,
            .accepted = 10,
            .rejected = 1};
}

monitor::CardReading sample_reading(const GpuInfo& gpu) {
    if (gpu.index != 0) return {};
    return {
        .identity = monitor::CardIdentity{1, 0x10de, 0x2684, "1320921034567", "95.02.18.80.5F", "580.65.06"},
        .celsius = 61,
        .fan_percent = 55,
        .watts = 250,
        .limit_watts = 300,
        .joules = 9000,
        .core_mhz = 2610,
        .memory_mhz = 10251,
        .performance_state = 2,
        .throttled_by = {{"power_limit"}}};
}

}  // namespace

RigStatus sample_rig() {
    return {.algorithm = "skein",
            .workers = {sample_worker(0, "0000:01:00.0", 1, 2e9), sample_worker(2, "0000:3b:00.0", 59, 1e9)},
            .pools = {{.name = "main",
                       .url = "stratum+tcp://pool.example:4933",
                       .shares = {.accepted = 5, .rejected = 1, .reject_reasons = {{"Job not found", 1}}},
                       .waiting_time = 3s},
                      {.name = "spare",
                       .url = "stratum+tcp://spare.example:4933",
                       .user = "wallet.rig1",
                       .algorithm = "skein",
                       .state = PoolState::mining,
                       .shares = {.accepted = 15,
                                  .rejected = 2,
                                  .stale = 4,
                                  .blocks = 1,
                                  .best_difficulty = 99.5,
                                  .reject_reasons = {{"Job not found", 1}, {"Low difficulty", 1}}},
                       .job_id = "1f",
                       .height = 1234567,
                       .difficulty = 0.5,
                       .network_difficulty = 16307.420939,
                       .extranonce2_size = 4,
                       .extranonce2 = "0000002a",
                       .disconnects = 6,
                       .last_round_trip = 42ms,
                       .mining_time = 110s,
                       .waiting_time = 7s,
                       .since_last_share = 9s,
                       .hashes_per_share = 6e10,
                       .hashes_per_block = 3e14}},
            .current_pool = 1,
            .uptime = 120s};
}

monitor::Snapshot snapshot_of(const RigStatus& rig) {
    monitor::Snapshot snapshot{
        .rig = rig, .cards = monitor::group_by_card(rig, sample_reading), .unix_time = 1'800'000'060};
    RigStatus past = rig;
    for (int second = 0; second <= 60; ++second) {
        for (WorkerStatus& worker : past.workers) worker.hashes += static_cast<u64>(worker.hash_rate);
        if (!past.pools.empty()) past.pools[0].shares.credited_hashes += 2.9e9;
        snapshot.history.add(past, std::chrono::seconds{second}, 1'800'000'000 + second);
    }
    return snapshot;
}

RigStatus rig_full_of(const std::string& text) {
    RigStatus rig = sample_rig();
    rig.algorithm = rig.workers[0].gpu->name = text;
    rig.workers[0].faults = 1;
    rig.workers[0].last_fault = rig.workers[0].trouble = text;
    for (PoolStatus& pool : rig.pools) {
        pool.name = pool.url = pool.user = pool.algorithm = pool.job_id = pool.extranonce2 = text;
        pool.shares.reject_reasons[text] = 1;
    }
    return rig;
}

}  // namespace lodeminer::test
