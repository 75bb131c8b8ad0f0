#include <curl/curl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <jansson.h>
#include <openssl/crypto.h>

#include "app/commands/commands.hpp"
#include "app/logging.hpp"
#include "monitor/nvml.hpp"
#include "support/version.hpp"

namespace lodeminer::app {
namespace {

// nvidia-smi's number for each card, by its address. Empty without NVML.
std::map<std::string, int> smi_numbers(const std::vector<GpuInfo>& cards) {
    try {
        const monitor::Nvml nvml{monitor::SensorSettings{}.library};
        std::map<std::string, int> numbers;
        for (const GpuInfo& card : cards) {
            if (void* handle = nvml.find_card(card.pci_address))
                numbers[card.pci_address] = static_cast<int>(nvml.identify(handle).nvml_index);
        }
        return numbers;
    } catch (const std::runtime_error&) {
        return {};
    }
}

}  // namespace

void list_algorithms() {
    const auto row = [](std::string_view name, std::string_view aliases, std::string_view coins) {
        print(fmt::format("{:<12} {:<24} {}\n", name, aliases, coins));
    };
    row("Algorithm", "Aliases", "Coins");
    for (const Algorithm& algorithm : algorithms()) {
        row(algorithm.name, fmt::format("{}", fmt::join(algorithm.aliases, ", ")), algorithm.coins);
    }
}

// On standard error, where ccminer's scripts expect it.
void list_gpus(const GpuDriver& driver) {
    try {
        const std::vector<GpuInfo> cards = driver.list();
        const std::map<std::string, int> numbers = smi_numbers(cards);
        bool differs = false;
        for (const GpuInfo& card : cards) {
            const auto number = numbers.find(card.pci_address);
            const bool is_known = number != numbers.end();
            differs |= is_known && number->second != card.index;
            fmt::print(stderr, "GPU #{}: SM {}.{} {} @ {} MHz (MEM {}) {} {}{}\n", card.index,
                       card.compute_major, card.compute_minor, printable(card.name), card.clock_mhz,
                       card.memory_bytes >> 20, card.pci_address, card.uuid,
                       is_known ? fmt::format(" (nvidia-smi: {})", number->second) : "");
            if (!card.supported()) tell_user(skip_notice(card));
        }
        if (differs)
            tell_user(
                "to number the cards as nvidia-smi does, set CUDA_DEVICE_ORDER=PCI_BUS_ID and unset "
                "CUDA_VISIBLE_DEVICES");
    } catch (const cuda::NoGpuError& error) {
        throw Failure(ExitCode::usage, fmt::format("no GPU: {}", error.what()));
    }
}

void print_version(const GpuDriver& driver) {
    print(fmt::format("lodeminer v{}\nCUDA {}, libcurl {}, OpenSSL {}, jansson {}\n", version(),
                      driver.runtime_version(), curl_version_info(CURLVERSION_NOW)->version,
                      OpenSSL_version(OPENSSL_VERSION_STRING), jansson_version_str()));
}

}  // namespace lodeminer::app
