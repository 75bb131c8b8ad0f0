#include "app/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <thread>

#include "algos/common/cpu_device.hpp"
#include "app/options/text.hpp"
#include "app/options/values.hpp"
#include "app/process.hpp"
#include "mining/watchdog.hpp"
#include "monitor/nvml.hpp"

namespace lodeminer::app {
namespace {

bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Whether `item` spells some of the name's words in a row, as "rtx4090" does those of "NVIDIA GeForce RTX
// 4090".
bool names_model(std::string_view item, std::string name) {
    const std::string wanted = plain_name(item);
    std::ranges::replace(name, '-', ' ');
    const std::vector<std::string_view> words = split(name, ' ');
    for (std::size_t first = 0; first < words.size(); ++first) {
        std::string spelled;
        for (const std::string_view word : words | std::views::drop(first)) {
            spelled += plain_name(word);
            if (!wanted.empty() && spelled == wanted) return true;
        }
    }
    return false;
}

// nvidia-smi prints eight digits for the domain, CUDA four, and lspci often none.
std::string plain_pci_address(std::string_view address) {
    std::string plain = lower_case(address);
    if (std::ranges::count(plain, ':') == 1) plain.insert(0, ":");
    if (!plain.contains('.')) plain += ".0";
    return plain.erase(0, plain.find_first_not_of('0'));
}

bool matches(const GpuInfo& card, std::string_view item) {
    if (is_number(item) || item.starts_with('-')) return std::to_string(card.index) == item;
    if (item.contains(':')) {
        return plain_pci_address(card.pci_address) == plain_pci_address(item);
    }
    // A UUID may be cut short at any of its dashes.
    if (lower_case(item).starts_with("gpu-"))
        return (lower_case(card.uuid) + '-').starts_with(lower_case(item) + '-');
    return names_model(item, card.name);
}

// "NAME#2" is the second card of that name.
GpuInfo find_gpu(std::vector<GpuInfo> cards, std::string_view item) {
    const std::vector<std::string_view> parts = split(item, '#');
    const std::size_t present = cards.size();
    std::erase_if(cards, [&](const GpuInfo& card) { return !matches(card, parts.front()); });
    for (std::size_t i = 0; i < cards.size(); ++i) {
        if (parts.size() == 1 || parts.back() == std::to_string(i + 1)) return cards[i];
    }
    throw Failure(
        ExitCode::no_such_device,
        fmt::format("--devices: there is no card '{:.80}' among the {} that -n lists", item, present));
}

// Empty if NVML is absent or does not know the card.
cuda::EnergyCounter energy_counter(const GpuInfo& card) {
    try {
        const auto nvml = std::make_shared<const monitor::Nvml>(monitor::SensorSettings{}.library);
        void* handle = nvml->find_card(card.pci_address);
        if (handle == nullptr) return {};
        return [nvml, handle] { return nvml->joules(handle); };
    } catch (const std::runtime_error&) {
        return {};
    }
}

}  // namespace

std::vector<GpuInfo> select_gpus(const std::vector<GpuInfo>& present, const DeviceSettings& settings) {
    std::vector<GpuInfo> named;
    named.reserve(settings.selection.size());
    for (const std::string& item : settings.selection) named.push_back(find_gpu(present, item));
    const std::vector<GpuInfo>& chosen = named.empty() ? present : named;

    std::vector<GpuInfo> threads(settings.threads.value_or(chosen.size()));
    for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = chosen[i % chosen.size()];
    return threads;
}

std::vector<mining::DeviceSlot> gpu_slots(const std::vector<GpuInfo>& cards, const DeviceSettings& settings,
                                          const GpuDriver& driver) {
    cuda::GpuOptions options{.schedule = settings.schedule};
    if (settings.shared_kilobytes) options.shared_bytes = *settings.shared_kilobytes * 1024;
    const bool prefers_efficiency = settings.preference == "efficiency";
    const std::vector<double>& intensities = settings.intensities;

    std::vector<mining::DeviceSlot> slots;
    for (const GpuInfo& card : cards) {
        const double intensity =
            intensities.empty() ? 0 : intensities[std::min(slots.size(), intensities.size() - 1)];
        const auto open = [open_gpu = driver.open, card, options, prefers_efficiency] {
            cuda::GpuOptions own = options;
            if (prefers_efficiency) own.joules = energy_counter(card);
            return open_gpu(card.index, own);
        };
        slots.push_back(
            {fmt::format("GPU #{}", card.index), card, open, batch_size_for(intensity), prefers_efficiency});
    }
    return slots;
}

std::vector<mining::DeviceSlot> gpu_slots_again(const std::vector<GpuInfo>& known,
                                                const std::vector<GpuInfo>& present,
                                                const DeviceSettings& settings, const GpuDriver& driver) {
    std::vector<mining::DeviceSlot> slots = gpu_slots(known, settings, driver);
    for (mining::DeviceSlot& slot : slots) {
        const auto found = slot.gpu->identified()
                               ? std::ranges::find(present, slot.gpu->uuid, &GpuInfo::uuid)
                               : std::ranges::find(present, slot.gpu->index, &GpuInfo::index);
        if (found == present.end()) {
            slot.open = []() -> std::unique_ptr<Device> {
                throw DeviceError("CUDA no longer lists this card");
            };
            continue;
        }
        slot.open = gpu_slots({*found}, settings, driver).front().open;
        const int known_index = slot.gpu->index;
        slot.gpu = *found;
        slot.gpu->index = known_index;
    }
    return slots;
}

std::vector<mining::DeviceSlot> cpu_slots(const DeviceSettings& settings) {
    std::vector<mining::DeviceSlot> slots(
        settings.threads.value_or(std::max(std::thread::hardware_concurrency(), 1U)));
    for (std::size_t i = 0; i < slots.size(); ++i)
        slots[i] = {fmt::format("CPU #{}", i), std::nullopt, open_cpu};
    return slots;
}

std::string skip_notice(const GpuInfo& card) {
    return fmt::format("GPU #{} ({}) is skipped: {}", card.index, card.name, card.why_unsupported);
}

std::vector<mining::DeviceSlot> choose_devices(const DeviceSettings& settings, const GpuDriver& driver,
                                               const std::function<void(std::string_view)>& warn) {
    if (settings.cpu) return cpu_slots(settings);
    try {
        // Cards are dropped last, so that the others keep their places in -i.
        std::vector<mining::DeviceSlot> slots =
            gpu_slots(select_gpus(driver.list(), settings), settings, driver);
        std::set<int> skipped;
        for (const mining::DeviceSlot& slot : slots) {
            if (!slot.gpu->supported() && skipped.insert(slot.gpu->index).second)
                warn(skip_notice(*slot.gpu));
        }
        std::erase_if(slots, [](const mining::DeviceSlot& slot) { return !slot.gpu->supported(); });
        if (slots.empty()) throw cuda::NoGpuError("every card is skipped");
        return slots;
    } catch (const cuda::NoGpuError& error) {
        throw NoUsableGpu(error.what());
    }
}

std::vector<mining::DeviceSlot> choose_watched_devices(const DeviceSettings& settings,
                                                       const GpuDriver& driver) {
    std::vector<mining::DeviceSlot> slots = choose_devices(settings, driver);
    for (mining::DeviceSlot& slot : slots) {
        slot = mining::watched(slot, settings.watchdog, [card = slot.identity()](const std::string& cause) {
            tell_user(fmt::format("{} failed: {}", card, cause));
            exit_now(ExitCode::gpu_failure);
        });
    }
    return slots;
}

}  // namespace lodeminer::app
