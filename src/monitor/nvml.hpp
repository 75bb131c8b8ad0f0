#pragma once

#include <string>

#include "monitor/reading.hpp"

namespace lodeminer::monitor {

// NVIDIA's management library, loaded at run time and only ever read from. Any call may block.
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

private:
    template <class... Args>
    int call(const char* function, Args... args) const;
    template <class Value, class... Args>
    std::optional<Value> query(const char* function, Args... args) const;
    template <class... Args>
    std::string query_text(const char* function, Args... args) const;

    void* library_;
};

}  // namespace lodeminer::monitor
