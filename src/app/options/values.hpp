#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "algos/common/algorithm.hpp"

// The values that options take. Each parser throws std::invalid_argument with a cause that reads well after
// the option's name.
namespace lodeminer::app {

// Decimal, or hex after 0x.
u64 parse_whole_number(std::string_view text, u64 least, u64 most);
// Finite, and zero or more. K, M, G, T or P may follow it.
double parse_quantity(std::string_view text);
bool parse_switch(std::string_view text);

// A name or alias, with or without ccminer's ":N" suffix.
const Algorithm& parse_algorithm(std::string_view text);

std::vector<std::string> parse_list(std::string_view text);
std::vector<double> parse_intensities(std::string_view text);
// ccminer's nonces per launch. None, for a size by time, below intensity 8.
std::optional<u64> batch_size_for(double intensity);
// The value of one of CUDA's cudaDeviceSchedule flags.
unsigned parse_schedule(std::string_view text);

// Hex, with or without 0x.
Bytes parse_hex(std::string_view text);
Target parse_target(std::string_view text);
// FIRST-LAST with both ends included, or one nonce.
NonceRange parse_nonces(std::string_view text);

// The one line in the file.
std::string read_password(const std::string& path);

// Whole numbers between commas, each of which may be followed by the unit.
std::vector<unsigned> parse_quantities(std::string_view text, std::string_view unit);

// "speed" or "efficiency".
std::string parse_preference(std::string_view text);

}  // namespace lodeminer::app
