#include "app/exit_code.hpp"

#include "lodeminer/device.hpp"

namespace lodeminer::app {

ExitCode exit_code_for(const std::exception& error) {
    if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->code();
    if (dynamic_cast<const DeviceError*>(&error) != nullptr) return ExitCode::gpu_failure;
    if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr) return ExitCode::usage;
    return ExitCode::internal_failure;
}

}  // namespace lodeminer::app
