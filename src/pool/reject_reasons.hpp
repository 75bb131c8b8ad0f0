#pragma once

#include <string>
#include <string_view>

// Pools' error codes differ, so their words are all there is to go by.
namespace lodeminer::pool {

bool means_stale(std::string_view reason);
bool means_duplicate(std::string_view reason);
bool means_low_difficulty(std::string_view reason);

// With a # for each number and job id, so that "low difficulty share of 3.18e-10" is one reason whatever its
// number. An error's code stays.
std::string without_figures(std::string_view reason);

}  // namespace lodeminer::pool
