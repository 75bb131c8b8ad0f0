#pragma once

#include <string>
#include <vector>

#include "algos/common/algorithm.hpp"

namespace lodeminer::mining {

// A made-up puzzle for one of the ways in which an algorithm is mined. Its target is zero.
struct Sample {
    const Algorithm* algorithm = nullptr;
    std::string variant;  // empty for the plain 80-byte header
    Puzzle puzzle;

    std::string name() const;
};

// The plain variant comes first. The same every time.
std::vector<Sample> samples_of(const Algorithm& algorithm);

}  // namespace lodeminer::mining
