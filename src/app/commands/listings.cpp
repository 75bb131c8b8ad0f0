#include <curl/curl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <jansson.h>
#include <openssl/crypto.h>

#include "app/commands/commands.hpp"
#include "app/logging.hpp"
#include "support/version.hpp"

namespace lodeminer::app {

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
        for (const GpuInfo& card : driver.list()) {
            fmt::print(stderr, "GPU #{}: SM {}.{} {} @ {} MHz (MEM {}) {} {}\n", card.index,
                       card.compute_major, card.compute_minor, printable(card.name), card.clock_mhz,
                       card.memory_bytes >> 20, card.pci_address, card.uuid);
            if (!card.supported()) tell_user(skip_notice(card));
        }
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
