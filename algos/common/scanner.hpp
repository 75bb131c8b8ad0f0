#pragma once

#include <memory>
#include <optional>

#include "algos/common/batch_sizer.hpp"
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

private:
    NonceRange next_batch(NonceRange& untried, u64 limit) const;

    std::unique_ptr<Device> device_;
    std::optional<u64> fixed_batch_size_;
    BatchSizer sizer_;
    Kernels sized_for_;
};

}  // namespace lodeminer
