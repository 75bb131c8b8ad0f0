#pragma once

#include <gtest/gtest.h>

#include "algos/common/scanner.hpp"
#include "cuda/gpu.hpp"

namespace lodeminer::test {

// A kind of card, as far as the one at hand can imitate it.
struct CardLimits {
    std::string_view name;
    std::optional<u32> shared_bytes;
};

constexpr std::array card_limits{
    CardLimits{"whole_card", {}},
    CardLimits{"99KB", 99 * 1024},  // RTX 30, 40 and 50
    CardLimits{"64KB", 64 * 1024},  // GTX 16 and RTX 20
};

// Set LODEMINER_SMALL_TESTS to run a card at the pretend GPUs' sizes, as under compute-sanitizer.
class OnCard : public testing::Test {
protected:
    void open(const CardLimits& limits) {
        try {
            small = cuda::list_gpus().front().name.starts_with("Pretend") ||
                    std::getenv("LODEMINER_SMALL_TESTS") != nullptr;
        } catch (const cuda::NoGpuError& error) {
            GTEST_SKIP() << error.what();
        }
        scanner.emplace(cuda::open_gpu(0, {limits.shared_bytes}));
    }

    std::optional<Scanner> scanner;
    bool small = false;
};

}  // namespace lodeminer::test
