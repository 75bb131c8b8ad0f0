#include "monitor/text_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/log.hpp"
#include "support/version.hpp"

namespace lodeminer::monitor {
namespace {

constexpr std::string_view api_version = "1.9";

// The format has no escapes, so its separators are spelled like anything else that is unprintable.
std::string text(std::string_view outside) {
    std::string safe;
    for (const char character : printable(outside)) {
        const bool separates = character == ';' || character == '|' || character == '=';
        safe += separates ? fmt::format("\\x{:02x}", static_cast<int>(character)) : std::string{character};
    }
    return safe;
}

// Unknown is zero, as in ccminer.
long long whole(std::optional<double> value, double scale = 1) {
    return std::llround(value.value_or(0) * scale);
}

// Unknown is not zero, which HiveOS takes for a hung card.
double temperature(const CardReading& reading) { return reading.celsius.value_or(-1); }

std::string card_fields(const Card& card, int number) {
    return fmt::format("GPU={};BUS={};CARD={}", number, card.work.gpu ? card.work.gpu->pci_bus : -1,
                       text(card.name()));
}

std::string fan_and_clock_fields(const Card& card) {
    const GpuInfo gpu = card.work.gpu.value_or(GpuInfo{});
    return fmt::format("FAN={};RPM=0;FREQ={};MEMFREQ={};GPUF={};MEMF={}", whole(card.reading.fan_percent),
                       gpu.clock_mhz, gpu.memory_clock_mhz, whole(card.reading.core_mhz),
                       whole(card.reading.memory_mhz));
}

std::string gpu_record(const Card& card) {
    const GpuInfo& gpu = *card.work.gpu;
    const CardReading& reading = card.reading;
    const CardIdentity identity = reading.identity.value_or(CardIdentity{});
    return fmt::format(
        "{};SM={};MEM={};TEMP={:.1f};{};PST={};POWER={};PLIM={};"
        "VID={:x};PID={:x};NVML={};NVAPI=-1;SN={};BIOS={}|",
        card_fields(card, gpu.index), gpu.compute_major * 100 + gpu.compute_minor * 10,
        gpu.memory_bytes >> 20, temperature(reading), fan_and_clock_fields(card),
        reading.performance_state ? fmt::format("P{}", *reading.performance_state) : "",
        whole(reading.watts, 1000), whole(reading.limit_watts, 1000), identity.vendor_id, identity.device_id,
        reading.identity ? static_cast<int>(identity.nvml_index) : -1, text(identity.serial),
        text(identity.bios));
}

}  // namespace

std::string summary_record(const Snapshot& snapshot) {
    const RigStatus& rig = snapshot.rig;
    const ShareCounts shares = rig.total_shares();
    const double minutes = std::max(static_cast<double>(rig.uptime.count()), 1.0) / 60;
    std::chrono::seconds waiting{};
    for (const PoolStatus& pool : rig.pools) waiting += pool.waiting_time;
    return fmt::format(
        "NAME=lodeminer;VER={};API={};ALGO={};GPUS={};KHS={:.2f};SOLV={};ACC={};REJ={};"
        "ACCMN={:.3f};DIFF={:.6f};NETKHS=0;POOLS={};WAIT={};UPTIME={};TS={}|",
        version(), api_version, text(rig.algorithm), snapshot.cards.size(), total_rate(rig) / 1000,
        shares.blocks, shares.accepted, shares.rejected, static_cast<double>(shares.accepted) / minutes,
        known_difficulty(current_pool(rig)), rig.pools.size(), waiting.count(), rig.uptime.count(),
        snapshot.unix_time);
}

std::string thread_records(const Snapshot& snapshot) {
    std::string records;
    for (std::size_t i = 0; i < snapshot.rig.workers.size(); ++i) {
        const WorkerStatus& worker = snapshot.rig.workers[i];
        const Card& card = snapshot.card_of(worker);
        const double intensity = std::log2(std::max(static_cast<double>(worker.batch_size), 1.0));
        records += fmt::format(
            "{};TEMP={:.1f};POWER={};{};KHS={:.2f};KHW={:.5f};PLIM={};ACC={};REJ={};HWF={};I={:.1f};THR={}|",
            card_fields(card, gpu_number(snapshot.rig, i)), temperature(card.reading),
            whole(card.reading.watts, 1000), fan_and_clock_fields(card), worker.hash_rate / 1000,
            card.efficiency().value_or(0) / 1000, whole(card.reading.limit_watts, 1000), worker.solutions,
            worker.wrong_results, worker.state == WorkerState::failed ? 1 : 0, intensity, worker.batch_size);
    }
    return records;
}

std::string pool_record(const Snapshot& snapshot, std::optional<std::size_t> index) {
    const std::size_t chosen = index.value_or(snapshot.rig.current_pool);
    if (chosen >= snapshot.rig.pools.size()) return "";
    const PoolStatus& pool = snapshot.rig.pools[chosen];
    const ShareCounts& shares = pool.shares;
    return fmt::format(
        "POOL={};ALGO={};URL={};USER={};SOLV={};ACC={};REJ={};STALE={};H={};JOB={};DIFF={:.6f};BEST={:.6f};"
        "N2SZ={};N2={};PING={};DISCO={};WAIT={};UPTIME={};LAST={}|",
        text(pool.name), text(pool.algorithm), text(pool.url), text(pool.user), shares.blocks,
        shares.accepted, shares.rejected, shares.stale, pool.height.value_or(0), text(pool.job_id),
        pool.difficulty, shares.best_difficulty, pool.extranonce2_size,
        pool.extranonce2.empty() ? "" : "0x" + text(pool.extranonce2), pool.last_round_trip.count(),
        pool.disconnects, pool.waiting_time.count(), pool.mining_time.count(),
        pool.since_last_share.value_or(std::chrono::seconds{}).count());
}

std::string hardware_records(const Snapshot& snapshot, const HostInfo& host) {
    std::string records;
    std::string driver;
    for (const Card& card : snapshot.cards) {
        if (card.work.gpu) records += gpu_record(card);
        if (card.reading.identity) driver = card.reading.identity->driver;
    }
    return records + fmt::format("OS={};NVDRIVER={};CPUS={};CPUTEMP={};CPUFREQ={}|", text(host.system),
                                 text(driver), host.cpus, host.cpu_celsius, host.cpu_mhz);
}

std::string history_records(const Snapshot& snapshot, std::optional<std::size_t> thread) {
    const auto& by_thread = snapshot.history.records();
    std::vector<WorkRecord> chosen;
    for (std::size_t i = 0; i < by_thread.size(); ++i) {
        if (thread.value_or(i) == i) chosen.insert(chosen.end(), by_thread[i].begin(), by_thread[i].end());
    }
    std::ranges::sort(chosen, std::greater{}, &WorkRecord::id);
    chosen.resize(std::min(chosen.size(), History::max_records));

    std::string records;
    for (const WorkRecord& record : chosen) {
        // Here alone, ccminer's KHS is in H/s.
        records += fmt::format("GPU={};H={};KHS={:.2f};DIFF={:g};COUNT={};FOUND={};ID={};TS={}|", record.gpu,
                               record.height, record.hash_rate, record.difficulty, record.hashes,
                               record.solutions, record.id, record.unix_time);
    }
    return records;
}

}  // namespace lodeminer::monitor
