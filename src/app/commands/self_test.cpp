#include "mining/self_test.hpp"

#include <future>

#include "app/commands/commands.hpp"
#include "app/logging.hpp"

namespace lodeminer::app {
namespace {

// Each algorithm gets the device afresh, so that one failure does not explain the next.
bool test_device(const mining::DeviceSlot& slot, const Settings& settings, const Log& log) {
    const mining::Seconds usual{settings.algorithm != nullptr ? 2 : 0.5};
    const mining::Seconds duration = settings.time_limit ? *settings.time_limit : usual;
    bool sound = true;
    for (const Algorithm& algorithm : chosen_algorithms(settings)) {
        try {
            Scanner scanner{slot.open(), slot.batch_size};
            const u64 compared = mining::thorough_self_test(scanner, algorithm, duration);
            log.notice("{}: {} passed, {} digests compared", slot.label, algorithm.name, compared);
        } catch (const DeviceError& error) {
            log.error("{}: {} FAILED: {}", slot.identity(), algorithm.name, error.what());
            sound = false;
        }
    }
    return sound;
}

}  // namespace

ExitCode self_test(const Settings& settings, const GpuDriver& driver) {
    const Log log = open_log(settings.log, Console::output);
    DeviceSettings devices = settings.devices;
    if (devices.cpu && !devices.threads) devices.threads = 1;
    const std::vector<mining::DeviceSlot> slots = choose_watched_devices(devices, driver);

    std::vector<std::future<bool>> verdicts;
    verdicts.reserve(slots.size());
    for (const mining::DeviceSlot& slot : slots) {
        verdicts.push_back(std::async(std::launch::async, [&] { return test_device(slot, settings, log); }));
    }
    const auto failures =
        std::ranges::count_if(verdicts, [](std::future<bool>& sound) { return !sound.get(); });
    if (failures > 0) {
        log.error("Self-test FAILED on {} of {} devices", failures, slots.size());
        return ExitCode::gpu_failure;
    }
    log.notice("Self-test passed");
    return ExitCode::success;
}

}  // namespace lodeminer::app
