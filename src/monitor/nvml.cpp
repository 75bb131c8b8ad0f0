#include "monitor/nvml.hpp"

#include <dlfcn.h>

#include <array>
#include <stdexcept>

namespace lodeminer::monitor {
namespace {

// These follow nvml.h of NVML 13, which not every CUDA installation has. Its enumerations are ints.
constexpr int success = 0;
constexpr int function_not_found = 13;
constexpr int die_sensor = 0;
constexpr int graphics_clock = 0;
constexpr int memory_clock = 2;
constexpr unsigned lowest_performance_state = 15;
constexpr unsigned longest_text = 80;

struct PciInfo {
    std::array<char, 16> legacy_bus_id;
    unsigned domain;
    unsigned bus;
    unsigned device;
    unsigned device_and_vendor_id;
    unsigned subsystem_id;
    std::array<char, 32> bus_id;
};

// nvmlTemperature_v1_t
struct Temperature {
    unsigned version = 1U << 24 | sizeof(Temperature);
    int sensor = die_sensor;
    int celsius = 0;
};

// The bits of nvmlClocksEventReasons, but for the one that only means that the card is idle.
constexpr std::array<std::pair<unsigned long long, std::string_view>, 6> throttle_reasons{{
    {0x4, "power_limit"},
    {0x20 | 0x40, "temperature"},
    {0x80, "power_brake"},
    {0x8, "hardware_slowdown"},
    {0x2 | 0x100, "clock_setting"},
    {0x10, "sync_boost"},
}};

template <class Value>
std::optional<double> from_thousandths(std::optional<Value> value) {
    return value ? std::optional{static_cast<double>(*value) / 1000} : std::nullopt;
}

}  // namespace

template <class... Args>
int Nvml::call(const char* function, Args... args) const {
    const auto address = reinterpret_cast<int (*)(Args...)>(dlsym(library_, function));
    return address != nullptr ? address(args...) : function_not_found;
}

template <class Value, class... Args>
std::optional<Value> Nvml::query(const char* function, Args... args) const {
    Value value{};
    return call(function, args..., &value) == success ? std::optional{value} : std::nullopt;
}

template <class... Args>
std::string Nvml::query_text(const char* function, Args... args) const {
    std::array<char, longest_text + 1> text{};
    return call(function, args..., text.data(), longest_text) == success ? text.data() : "";
}

// The library stays loaded for good, since it may start threads of its own.
Nvml::Nvml(const std::string& library) : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    if (const Result<void> started = result_of(call("nvmlInit_v2")); !started)
        throw std::runtime_error("NVML did not start: " + started.error());
}

Nvml::Result<void> Nvml::result_of(int status) const {
    if (status == success) return {};
    const auto describe = reinterpret_cast<const char* (*)(int)>(dlsym(library_, "nvmlErrorString"));
    return std::unexpected{describe != nullptr ? describe(status) : "no cause given"};
}

Nvml::~Nvml() { call("nvmlShutdown"); }

void* Nvml::find_card(const std::string& pci_address) const {
    return query<void*>("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str()).value_or(nullptr);
}

CardIdentity Nvml::identify(void* card) const {
    const unsigned ids =
        query<PciInfo>("nvmlDeviceGetPciInfo_v3", card).value_or(PciInfo{}).device_and_vendor_id;
    return {.nvml_index = query<unsigned>("nvmlDeviceGetIndex", card).value_or(0),
            .vendor_id = ids & 0xffff,
            .device_id = ids >> 16,
            .serial = query_text("nvmlDeviceGetSerial", card),
            .bios = query_text("nvmlDeviceGetVbiosVersion", card),
            .driver = query_text("nvmlSystemGetDriverVersion")};
}

CardReading Nvml::read(void* card) const {
    CardReading reading;
    reading.celsius = celsius(card);
    reading.fan_percent = query<unsigned>("nvmlDeviceGetFanSpeed", card);
    reading.watts = from_thousandths(query<unsigned>("nvmlDeviceGetPowerUsage", card));
    reading.limit_watts = from_thousandths(query<unsigned>("nvmlDeviceGetEnforcedPowerLimit", card));
    reading.core_mhz = query<unsigned>("nvmlDeviceGetClockInfo", card, graphics_clock);
    reading.memory_mhz = query<unsigned>("nvmlDeviceGetClockInfo", card, memory_clock);
    reading.performance_state = query<unsigned>("nvmlDeviceGetPerformanceState", card);
    if (reading.performance_state > lowest_performance_state) reading.performance_state.reset();
    reading.throttled_by = throttled_by(card);
    // Last, so that its time stamp is close.
    reading.joules = joules(card);
    reading.taken = std::chrono::steady_clock::now();
    return reading;
}

// Here and below, the deprecated call serves drivers that lack its successor.
std::optional<double> Nvml::celsius(void* card) const {
    Temperature temperature;
    if (call("nvmlDeviceGetTemperatureV", card, &temperature) == success) return temperature.celsius;
    return query<unsigned>("nvmlDeviceGetTemperature", card, die_sensor);
}

std::optional<std::vector<std::string_view>> Nvml::throttled_by(void* card) const {
    auto bits = query<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons", card);
    if (!bits) bits = query<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons", card);
    if (!bits) return std::nullopt;
    std::vector<std::string_view> names;
    for (const auto& [mask, name] : throttle_reasons) {
        if ((*bits & mask) != 0) names.push_back(name);
    }
    return names;
}

Nvml::Result<Nvml::PowerLimit> Nvml::power_limit(void* card) const {
    PowerLimit limit;
    int status = call("nvmlDeviceGetPowerManagementLimit", card, &limit.current);
    if (status == success)
        status = call("nvmlDeviceGetPowerManagementLimitConstraints", card, &limit.least, &limit.most);
    return result_of(status).transform([&] { return limit; });
}

Nvml::Result<void> Nvml::set_power_limit(void* card, unsigned milliwatts) const {
    return result_of(call("nvmlDeviceSetPowerManagementLimit", card, milliwatts));
}

Nvml::Result<void> Nvml::lock_clock(void* card, Clock clock, unsigned mhz) const {
    return result_of(
        call(clock == Clock::core ? "nvmlDeviceSetGpuLockedClocks" : "nvmlDeviceSetMemoryLockedClocks", card,
             mhz, mhz));
}

Nvml::Result<void> Nvml::unlock_clock(void* card, Clock clock) const {
    return result_of(call(
        clock == Clock::core ? "nvmlDeviceResetGpuLockedClocks" : "nvmlDeviceResetMemoryLockedClocks", card));
}

std::optional<double> Nvml::joules(void* card) const {
    return from_thousandths(query<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption", card));
}

}  // namespace lodeminer::monitor
