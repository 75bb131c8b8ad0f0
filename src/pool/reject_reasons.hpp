#pragma once

#include <string>
#include <string_view>

// Pools' error codes differ, so their words are all there is to go by.
namespace lodeminer::pool {

bool means_stale(std::string_view reason);
bool means_duplicate(std::string_view reason);
bool means_low_difficulty(std::string_view reason);

// "low difficulty share of 3.18e-10" is the same reason whatever its number.
std::string without_figure(std::string_view reason);

}  // namespace lodeminer::pool
