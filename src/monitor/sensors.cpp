#include "monitor/sensors.hpp"

#include <condition_variable>
#include <map>
#include <mutex>

#include "monitor/nvml.hpp"

namespace lodeminer::monitor {

// The thread holds this too, and so may outlive the Sensors while it is stuck in the driver.
struct Sensors::Shared {
    struct Card {
        void* handle = nullptr;
        std::optional<CardIdentity> identity;
    };

    Shared(Log sensor_log, SensorSettings sensor_settings)
        : log(std::move(sensor_log)), settings(std::move(sensor_settings)) {}

    void run(const std::vector<GpuInfo>& cards) {
        try {
            if (!cards.empty()) watch(Nvml{settings.library}, cards);
        } catch (const std::exception& error) {
            warn(fmt::format("Temperature, fan and power are unknown: {}", error.what()));
        }
        const std::scoped_lock lock{mutex};
        ready = finished = true;
        changed.notify_all();
    }

    void watch(const Nvml& nvml, const std::vector<GpuInfo>& cards) {
        std::map<std::string, Card> found;
        for (const GpuInfo& card : cards) {
            if (void* handle = nvml.find_card(card.pci_address)) {
                found[card.pci_address] = {handle, nvml.identify(handle)};
            } else {
                warn(fmt::format("GPU #{}: NVML has no card at {}, so its sensors are unknown", card.index,
                                 card.pci_address));
            }
        }
        do {
            for (const auto& [address, card] : found) {
                CardReading reading = nvml.read(card.handle);
                reading.identity = card.identity;
                const std::scoped_lock lock{mutex};
                readings[address] = std::move(reading);
            }
        } while (finish_round());
    }

    // False once it is time to stop.
    bool finish_round() {
        std::unique_lock lock{mutex};
        ready = true;
        return !changed.wait_for(lock, settings.interval, [this] { return stopping; });
    }

    // What the log writes to may be gone once the owner has stopped us.
    void warn(std::string_view message) {
        const std::scoped_lock lock{mutex};
        if (!stopping) log.write(LogLevel::warning, message);
    }

    const Log log;
    const SensorSettings settings;
    std::mutex mutex;
    std::condition_variable changed;
    std::map<std::string, CardReading> readings;
    bool ready = false;
    bool stopping = false;
    bool finished = false;
};

Sensors::Sensors(std::vector<GpuInfo> cards, Log log, SensorSettings settings)
    : shared_(std::make_shared<Shared>(std::move(log), std::move(settings))),
      thread_([shared = shared_, watched = std::move(cards)] { shared->run(watched); }) {}

Sensors::~Sensors() {
    constexpr std::chrono::milliseconds patience{300};
    std::unique_lock lock{shared_->mutex};
    shared_->stopping = true;
    shared_->changed.notify_all();
    if (shared_->changed.wait_for(lock, patience, [this] { return shared_->finished; })) {
        thread_.join();
    } else {
        thread_.detach();
    }
}

bool Sensors::ready() const {
    const std::scoped_lock lock{shared_->mutex};
    return shared_->ready;
}

CardReading Sensors::latest(const GpuInfo& card) const {
    const std::scoped_lock lock{shared_->mutex};
    const auto found = shared_->readings.find(card.pci_address);
    if (found == shared_->readings.end()) return {};
    const CardReading& reading = found->second;
    const bool fresh = std::chrono::steady_clock::now() - reading.taken <= shared_->settings.max_age;
    return fresh ? reading : CardReading{.identity = reading.identity};
}

}  // namespace lodeminer::monitor
