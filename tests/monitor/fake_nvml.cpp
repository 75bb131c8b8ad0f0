#include "fake_nvml.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>
#include <thread>

namespace lodeminer::test {

FakeNvml& fake_nvml() {
    static FakeNvml controls;
    return controls;
}

}  // namespace lodeminer::test

namespace {

using lodeminer::test::fake_nvml;

constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int no_permission = 4;
constexpr int not_found = 6;
constexpr int insufficient_size = 7;
constexpr int version_mismatch = 25;

struct Card {
    std::string_view pci_address;
    unsigned index;
    bool has_every_sensor;
};

// In another order than CUDA's, as on many real rigs.
constexpr std::array cards{Card{"0000:3b:00.0", 0, false}, Card{"0000:01:00.0", 1, true},
                           Card{"0000:03:00.0", 2, false}};

void wait_while_stuck() {
    ++fake_nvml().waiting;
    while (fake_nvml().stuck) std::this_thread::sleep_for(std::chrono::milliseconds{5});
    --fake_nvml().waiting;
}

template <class Value>
int give(bool supported, Value* place, Value value) {
    if (supported) *place = value;
    return supported ? success : not_supported;
}

int give_text(char* place, unsigned room, std::string_view text) {
    if (text.size() >= room) return insufficient_size;
    *std::ranges::copy(text, place).out = '\0';
    return success;
}

int change(const Card* card, const auto&... words) {
    const char* file = std::getenv("FAKE_NVML_CHANGES");
    if (file == nullptr) return no_permission;
    std::ofstream{file, std::ios::app} << (std::string{card->pci_address} + ... + (' ' + std::string{words}))
                                       << '\n';
    return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's names
extern "C" {

int nvmlInit_v2() {
    const int status = fake_nvml().init_status;
    if (status == success) ++fake_nvml().users;
    wait_while_stuck();
    return status;
}

int nvmlShutdown() {
    --fake_nvml().users;
    return success;
}

const char* nvmlErrorString(int status) {
    if (status == no_permission) return "Insufficient Permissions";
    return status == 9 ? "Driver Not Loaded" : "Unknown Error";
}

int nvmlSystemGetDriverVersion(char* text, unsigned room) { return give_text(text, room, "580.65.06"); }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, const Card** card) {
    *card = std::ranges::find(cards, address, &Card::pci_address);
    return *card != cards.end() ? success : not_found;
}

int nvmlDeviceGetIndex(const Card* card, unsigned* index) { return give(true, index, card->index); }

// By its offset in NVIDIA's 68-byte nvmlPciInfo_t, so that a wrong declaration of that shows.
int nvmlDeviceGetPciInfo_v3(const Card* /*card*/, char* info) {
    constexpr unsigned device_and_vendor = 0x268410de;
    std::memset(info, 0, 68);
    std::memcpy(info + 28, &device_and_vendor, sizeof device_and_vendor);
    return success;
}

int nvmlDeviceGetSerial(const Card* card, char* text, unsigned room) {
    return card->has_every_sensor ? give_text(text, room, "1320921034567") : not_supported;
}

int nvmlDeviceGetVbiosVersion(const Card* /*card*/, char* text, unsigned room) {
    return give_text(text, room, "95.02.18.80.5F");
}

// The first card answers only the newer calls, and the second only the deprecated ones. The words are those
// of NVIDIA's nvmlTemperature_v1_t.
int nvmlDeviceGetTemperatureV(const Card* card, unsigned* words) {
    wait_while_stuck();
    if (words[0] != 0x0100000c) return version_mismatch;
    const unsigned celsius = fake_nvml().celsius;
    return give(card->has_every_sensor && words[1] == 0 && celsius != 0, &words[2], celsius);
}

int nvmlDeviceGetTemperature(const Card* card, int sensor, unsigned* celsius) {
    return give(!card->has_every_sensor && sensor == 0, celsius, 48U);
}

int nvmlDeviceGetCurrentClocksEventReasons(const Card* card, unsigned long long* reasons) {
    return give(card->has_every_sensor, reasons, 0x24ULL);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const Card* card, unsigned long long* reasons) {
    return give(!card->has_every_sensor, reasons, 0x1ULL);
}

int nvmlDeviceGetPowerManagementLimit(const Card* card, unsigned* milliwatts) {
    return give(true, milliwatts, card->has_every_sensor ? 300'000U : 222'500U);
}

int nvmlDeviceGetPowerManagementLimitConstraints(const Card* /*card*/, unsigned* least, unsigned* most) {
    *least = 100'000;
    return give(true, most, 450'000U);
}

int nvmlDeviceSetPowerManagementLimit(const Card* card, unsigned milliwatts) {
    return change(card, "limit", std::to_string(milliwatts));
}

int nvmlDeviceSetGpuLockedClocks(const Card* card, unsigned least, unsigned most) {
    return change(card, "core", std::to_string(least), std::to_string(most));
}

int nvmlDeviceSetMemoryLockedClocks(const Card* card, unsigned least, unsigned most) {
    return change(card, "memory", std::to_string(least), std::to_string(most));
}

int nvmlDeviceResetGpuLockedClocks(const Card* card) { return change(card, "core", "reset"); }
int nvmlDeviceResetMemoryLockedClocks(const Card* card) { return change(card, "memory", "reset"); }

int nvmlDeviceGetFanSpeed(const Card* card, unsigned* percent) {
    return give(card->has_every_sensor, percent, 55U);
}

int nvmlDeviceGetPowerUsage(const Card* card, unsigned* milliwatts) {
    return give(card->has_every_sensor, milliwatts, 250'500U);
}

int nvmlDeviceGetEnforcedPowerLimit(const Card* card, unsigned* milliwatts) {
    return give(card->has_every_sensor, milliwatts, 300'000U);
}

int nvmlDeviceGetTotalEnergyConsumption(const Card* card, unsigned long long* millijoules) {
    return give(card->has_every_sensor, millijoules, 5'000'000'000'500ULL);
}

int nvmlDeviceGetClockInfo(const Card* card, int clock, unsigned* mhz) {
    return give(card->has_every_sensor, mhz, clock == 2 ? 10'251U : 2'610U);
}

int nvmlDeviceGetPerformanceState(const Card* card, int* state) {
    constexpr int unknown = 32;
    return give(true, state, card->has_every_sensor ? 2 : unknown);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
