#pragma once

#include "mining/benchmark.hpp"
#include "support/json.hpp"

namespace lodeminer::app {

struct BenchmarkRow {
    mining::Sample sample;
    mining::BenchmarkResult result;
    std::vector<std::optional<double>> watts;  // for each device
};

struct BenchmarkReport {
    std::vector<mining::DeviceSlot> slots;
    std::vector<BenchmarkRow> rows;

    std::string table() const;
    Json json() const;
};

}  // namespace lodeminer::app
