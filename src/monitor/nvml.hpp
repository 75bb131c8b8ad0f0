#pragma once

#include <expected>
#include <string>

#include "monitor/reading.hpp"

namespace lodeminer::monitor {

// NVIDIA's management library, loaded at run time. Any call may block.
class Nvml {
public:
    // Throws std::runtime_error, with the cause, if the library is absent or does not start.
    explicit Nvml(const std::string& library);
    Nvml(const Nvml&) = delete;
    Nvml& operator=(const Nvml&) = delete;
    ~Nvml();

    // Null if NVML has no card at that address.
    void* find_card(const std::string& pci_address) const;

    CardIdentity identify(void* card) const;
    // Everything but the identity.
    CardReading read(void* card) const;
    std::optional<double> joules(void* card) const;

    // A failure is in NVML's own words.
    template <class Value>
    using Result = std::expected<Value, std::string>;

    // In milliwatts.
    struct PowerLimit {
        unsigned current = 0;
        unsigned least = 0;
        unsigned most = 0;
    };
    enum class Clock { core, memory };

    Result<PowerLimit> power_limit(void* card) const;
    // These change the card until the driver is unloaded, and need root.
    Result<void> set_power_limit(void* card, unsigned milliwatts) const;
    Result<void> lock_clock(void* card, Clock clock, unsigned mhz) const;
    Result<void> unlock_clock(void* card, Clock clock) const;

private:
    template <class... Args>
    int call(const char* function, Args... args) const;
    template <class Value, class... Args>
    std::optional<Value> query(const char* function, Args... args) const;
    template <class... Args>
    std::string query_text(const char* function, Args... args) const;
    Result<void> result_of(int status) const;
    std::optional<double> celsius(void* card) const;
    std::optional<std::vector<std::string_view>> throttled_by(void* card) const;

    void* library_;
};

}  // namespace lodeminer::monitor
