#include "tests/emulator/faults.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

namespace lodeminer::emulator {
namespace {

std::string variable(std::string_view name) {
    const char* value = std::getenv(("LODEMINER_PRETEND_" + std::string{name}).c_str());
    return value != nullptr ? value : "";
}

struct Plan {
    Fault fault = Fault::none;
    std::string call;
    int gpu = 0;
    long calls_to_spare = 0;
    std::string marker;

    static Plan from_environment() {
        const std::map<std::string, Fault> faults{{"", Fault::none},
                                                  {"error", Fault::error},
                                                  {"hang", Fault::hang},
                                                  {"wrong", Fault::wrong},
                                                  {"blind", Fault::blind}};
        Plan plan{.marker = variable("ONCE")};
        std::string kind;
        std::istringstream{variable("FAULT")} >> kind >> plan.call >> plan.gpu >> plan.calls_to_spare;
        plan.fault = faults.at(kind);
        return plan;
    }
};

}  // namespace

int setting(std::string_view name, int otherwise) {
    const std::string value = variable(name);
    return value.empty() ? otherwise : std::stoi(value);
}

Fault fault_for(std::string_view call, int gpu) {
    static std::mutex mutex;
    static Plan plan = Plan::from_environment();
    if (plan.fault == Fault::none || gpu != plan.gpu || (plan.call != "any" && call != plan.call))
        return Fault::none;

    const std::scoped_lock lock{mutex};
    static bool has_struck = false;
    if (!has_struck && !plan.marker.empty() && std::filesystem::exists(plan.marker)) return Fault::none;
    if (plan.calls_to_spare-- > 0) return Fault::none;
    has_struck = true;
    if (!plan.marker.empty()) std::ofstream{plan.marker} << call << '\n';
    return plan.fault;
}

}  // namespace lodeminer::emulator
