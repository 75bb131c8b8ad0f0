#pragma once

#include "algos/common/algorithm.hpp"
#include "mining/rate_meter.hpp"

// Both tests throw DeviceError, naming the first difference, if the device disagrees with the algorithm's
// known answer or with sph.
namespace lodeminer::mining {

// A few dozen nonces of each variant: what a card must pass before it mines.
void quick_self_test(Scanner& scanner, const Algorithm& algorithm);

// Ever larger ranges, at both ends of the nonces and between, for about `duration`. Returns the number of
// digests compared.
u64 thorough_self_test(Scanner& scanner, const Algorithm& algorithm, Seconds duration);

}  // namespace lodeminer::mining
