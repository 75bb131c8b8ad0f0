#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lodeminer::app {

// The numbers are ccminer's.
enum class ExitCode {
    success = 0,
    usage = 1,
    pools_unreachable = 2,
    internal_failure = 3,
    no_such_device = 4,
    gpu_failure = 5,
    interrupted = 7,
};

struct ExitCodeMeaning {
    ExitCode code;
    std::string_view meaning;
};

constexpr std::array<ExitCodeMeaning, 7> exit_code_meanings{{
    {ExitCode::success, "Done, or a time or share limit was reached"},
    {ExitCode::usage,
     "A bad option or file, no driver or GPU, a node that cannot be mined, or the API's quit"},
    {ExitCode::pools_unreachable, "Every pool has used up its --retries"},
    {ExitCode::internal_failure, "The system refused a resource, or the miner keeps crashing"},
    {ExitCode::no_such_device, "--devices names a card that is not there"},
    {ExitCode::gpu_failure, "No working card is left, or a benchmark, self-test, scan or demo failed"},
    {ExitCode::interrupted, "Ended by SIGINT or SIGTERM, or because its terminal was closed"},
}};

// Ends the program with this message and code. std::invalid_argument does the same with ExitCode::usage.
class Failure : public std::runtime_error {
public:
    Failure(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    ExitCode code() const { return code_; }

private:
    ExitCode code_;
};

ExitCode exit_code_for(const std::exception& error);

}  // namespace lodeminer::app
