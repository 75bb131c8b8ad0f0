#pragma once

#include <functional>
#include <mutex>

#include "lodeminer/job.hpp"
#include "mining/device_slot.hpp"
#include "support/log.hpp"
#include "tests/algos/forwarding_device.hpp"

namespace lodeminer::test {

// The search space is in the header's version and the puzzle's number in its time.
class FakeJob : public Job {
public:
    FakeJob(u8 space, u64 puzzles, std::string algorithm, const Target& target)
        : space_(space), puzzles_(puzzles), algorithm_(std::move(algorithm)), target_(target) {}

    const std::string& algorithm() const override { return algorithm_; }
    Digest search_space() const override { return {{space_}}; }
    u64 puzzle_count() const override { return puzzles_; }
    Puzzle puzzle(u64 index) const override {
        return {Header{}.with_version(space_).with_time(static_cast<u32>(index)), target_};
    }

private:
    u8 space_;
    u64 puzzles_;
    std::string algorithm_;
    Target target_;
};

inline std::shared_ptr<const Job> fake_job(u8 space, u64 puzzles, std::string algorithm = "skein",
                                           double hashes_per_solution = 64) {
    return std::make_shared<FakeJob>(space, puzzles, std::move(algorithm),
                                     Target::one_in(hashes_per_solution));
}

// Changes what a batch reports, or throws, or blocks.
using Flaw = std::function<void(Candidates&)>;

class FlawedDevice : public ForwardingDevice {
public:
    explicit FlawedDevice(Flaw flaw) : flaw_(std::move(flaw)) {}

    Candidates finish() override {
        Candidates candidates = ForwardingDevice::finish();
        flaw_(candidates);
        return candidates;
    }

private:
    Flaw flaw_;
};

// Lacks the memory for one algorithm.
class SmallDevice : public ForwardingDevice {
public:
    explicit SmallDevice(Check too_large) : too_large_(too_large) {}

    void load(const Kernels& kernels, Check check, const Header& header) override {
        if (check == too_large_) throw OutOfDeviceMemory("no room");
        ForwardingDevice::load(kernels, check, header);
    }

private:
    Check too_large_;
};

// Counts as a GPU, so it is self-tested and watched.
inline mining::DeviceSlot fake_gpu(const Flaw& flaw = [](Candidates&) {}) {
    return {"GPU #0", GpuInfo{.name = "Fake", .uuid = "GPU-fake", .pci_address = "0000:01:00.0"},
            [flaw] { return std::make_unique<FlawedDevice>(flaw); }};
}

// Is not self-tested, so its flaw gets as far as the mining.
inline mining::DeviceSlot fake_cpu(const Flaw& flaw) {
    mining::DeviceSlot slot = fake_gpu(flaw);
    slot.gpu.reset();
    return slot;
}

inline void report_neighbours(Candidates& candidates) {
    for (u32& nonce : candidates.nonces) nonce ^= 1;
}

inline void lose_odd_nonces(Candidates& candidates) {
    std::erase_if(candidates.nonces, [](u32 nonce) { return nonce % 2 == 1; });
}

template <class Item>
class Recorder {
public:
    void add(Item item) {
        const std::scoped_lock lock{mutex_};
        items_.push_back(std::move(item));
    }
    std::vector<Item> items() const {
        const std::scoped_lock lock{mutex_};
        return items_;
    }

private:
    mutable std::mutex mutex_;
    std::vector<Item> items_;
};

inline Log silent_log() {
    return Log{[](LogLevel, std::string_view) {}};
}

}  // namespace lodeminer::test
