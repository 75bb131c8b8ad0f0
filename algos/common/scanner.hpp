#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "algos/common/batch_sizer.hpp"
#include "algos/common/tuner.hpp"
#include "lodeminer/device.hpp"
#include "lodeminer/scan.hpp"

namespace lodeminer {

// The scan-and-verify loop: keeps one device busy, and lets nothing out that sph has not confirmed.
class Scanner {
public:
    // Batches are sized by time unless `batch_size` is given.
    explicit Scanner(std::unique_ptr<Device> device, std::optional<u64> batch_size = std::nullopt);

    // Throws DeviceError, after which the scanner is of no more use, or std::invalid_argument for a puzzle
    // that the check refuses. The device stays prepared for the puzzle.
    ScanResult scan(const ScanRequest& request, const Kernels& kernels, Check check);

    Device& device() { return *device_; }
    // Of the algorithm that it scanned last.
    bool is_tuning() const { return !paces_.empty() && !paces_.front().tuner.done(); }
    u64 batch_size() const { return paces_.empty() ? 0 : paces_.front().batch_size; }

private:
    class Scan;

    // What has been learnt of one algorithm on this device.
    struct Pace {
        Kernels kernels;
        Tuner tuner;
        BatchSizer sizer = {};
        u64 batch_size = 0;
    };

    Pace& pace_for(const Kernels& kernels);

    std::unique_ptr<Device> device_;
    std::optional<u64> fixed_batch_size_;
    std::deque<Pace> paces_;  // the latest first
};

}  // namespace lodeminer
