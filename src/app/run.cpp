#include "app/run.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "app/card_settings.hpp"
#include "app/commands/commands.hpp"
#include "app/logging.hpp"
#include "app/miner/child.hpp"
#include "app/miner/mine.hpp"
#include "app/options/command_line.hpp"
#include "app/options/load.hpp"
#include "app/options/manual.hpp"
#include "app/options/table.hpp"
#include "app/process.hpp"

namespace lodeminer::app {
namespace {

// A process listing can show the environment too.
std::string take_password_from_environment() {
    char* value = std::getenv("LODEMINER_PASS");
    if (value == nullptr) return "";
    std::string password = value;
    std::memset(value, '*', password.size());
    return password;
}

std::filesystem::path path_in_environment(const char* name) {
    const char* value = std::getenv(name);
    std::error_code ignored;
    return value != nullptr && std::filesystem::exists(value, ignored) ? value : "";
}

// Where ccminer looks when it is started without options. The packages' launcher says where it stands.
std::string config_file_beside_program() {
    std::error_code ignored;
    std::filesystem::path folder = path_in_environment("LODEMINER_FOLDER");
    if (folder.empty()) folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    for (const char* name : {"lodeminer.conf", "ccminer.conf"}) {
        if (!folder.empty() && std::filesystem::exists(folder / name, ignored)) return folder / name;
    }
    return "";
}

Sources take_sources(std::span<char*> arguments) {
    Sources sources{.arguments = {arguments.begin(), arguments.end()},
                    .default_password = take_password_from_environment(),
                    .default_certificate_file = path_in_environment("SSL_CERT_FILE"),
                    .default_config_file = config_file_beside_program()};
    Draft unused;
    hide_passwords(arguments, option_table(unused));
    return sources;
}

ExitCode perform(const Settings& settings, const Sources& sources, const GpuDriver& driver) {
    constexpr std::array uses_cards{Mode::mine, Mode::demo, Mode::benchmark, Mode::self_test, Mode::scan};
    std::optional<CardSettingsGuard> guard;
    if (std::ranges::contains(uses_cards, settings.mode)) guard.emplace(settings, driver);
    switch (settings.mode) {
        case Mode::mine:
        case Mode::demo: return mine(settings, sources);
        case Mode::benchmark: return benchmark(settings, driver);
        case Mode::self_test: return self_test(settings, driver);
        case Mode::hash: print_digest(settings); break;
        case Mode::scan: print_solutions(settings, driver); break;
        case Mode::list_algorithms: list_algorithms(); break;
        case Mode::list_gpus: list_gpus(driver); break;
        case Mode::help: print(help_text()); break;
        case Mode::version: print_version(driver); break;
    }
    return ExitCode::success;
}

}  // namespace

ExitCode run(std::span<char*> arguments, const GpuDriver& driver) {
    try {
        if (const std::optional<SupervisorLink> supervisor = SupervisorLink::inherited())
            run_child(*supervisor, driver);
        const Sources sources = take_sources(arguments);
        exit_when_interrupted();
        auto [settings, description] = load_settings(sources);
        if (!settings.check_config) apply_process_settings(settings.process, settings.warnings);
        for (const std::string& warning : settings.warnings) tell_user(warning);
        if (!settings.check_config) return perform(settings, sources, driver);
        print(description.dump(2) + '\n');
        return ExitCode::success;
    } catch (const std::exception& error) {
        tell_user(error.what());
        return exit_code_for(error);
    }
}

}  // namespace lodeminer::app
