#pragma once

#include "app/devices.hpp"
#include "app/exit_code.hpp"

// Everything that the program does without a pool.
namespace lodeminer::app {

ExitCode benchmark(const Settings& settings, const GpuDriver& driver);
ExitCode self_test(const Settings& settings, const GpuDriver& driver);

void print_digest(const Settings& settings);
void print_solutions(const Settings& settings, const GpuDriver& driver);

void list_algorithms();
void list_gpus(const GpuDriver& driver);
void print_version(const GpuDriver& driver);

// The one that -a names, or all.
inline std::span<const Algorithm> chosen_algorithms(const Settings& settings) {
    return settings.algorithm != nullptr ? std::span{settings.algorithm, 1} : algorithms();
}

}  // namespace lodeminer::app
