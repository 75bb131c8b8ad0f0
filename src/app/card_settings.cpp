#include "app/card_settings.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <set>

#include "app/process.hpp"
#include "monitor/nvml.hpp"

namespace lodeminer::app {
namespace {

using monitor::Nvml;

// NVML can take seconds to start, and a sick card may never answer.
constexpr int patience_milliseconds = 15'000;

unsigned value_for(const std::vector<unsigned>& values, std::size_t card) {
    return values.empty() ? 0 : values[std::min(card, values.size() - 1)];
}

// Makes the changes, and remembers how to undo them. It reports in lines on the socket.
class Changes {
public:
    explicit Changes(int socket) : socket_(socket) {}

    void apply(const Settings& settings, const GpuDriver& driver) {
        try {
            nvml_.emplace(settings.monitor.sensors.library);
            std::set<int> seen;
            for (const GpuInfo& gpu : select_gpus(driver.list(), settings.devices)) {
                if (seen.insert(gpu.index).second && gpu.supported())
                    apply_to(gpu, settings.cards, seen.size() - 1);
            }
        } catch (const std::exception& error) {
            say(fmt::format("power limits and clocks stay as they are: {}", error.what()));
        }
        say("");
    }

    void undo() const {
        for (const auto& [what, put_back] : undo_) {
            if (const Nvml::Result<void> result = put_back(); !result)
                say(fmt::format("{} was not put back: {}", what, result.error()));
        }
    }

private:
    void apply_to(const GpuInfo& gpu, const CardSettings& wanted, std::size_t place) {
        void* const card = nvml_->find_card(gpu.pci_address);
        const std::string label = fmt::format("GPU #{}", gpu.index);
        if (card == nullptr)
            return say(label + ": NVML does not know it, so its power limit and clocks stay as they are");
        if (const unsigned watts = value_for(wanted.watts, place); watts > 0)
            limit_power(card, label + ": the power limit", watts);
        if (const unsigned mhz = value_for(wanted.core_mhz, place); mhz > 0)
            lock_clock(card, label + ": the core clock", Nvml::Clock::core, mhz);
        if (const unsigned mhz = value_for(wanted.memory_mhz, place); mhz > 0)
            lock_clock(card, label + ": the memory clock", Nvml::Clock::memory, mhz);
    }

    void limit_power(void* card, const std::string& what, unsigned watts) {
        const Nvml::Result<Nvml::PowerLimit> old = nvml_->power_limit(card);
        if (!old) return refused(what, old.error());
        const unsigned milliwatts = std::clamp(1000 * watts, old->least, old->most);
        if (const auto result = nvml_->set_power_limit(card, milliwatts); !result)
            return refused(what, result.error());
        undo_.emplace_back(
            what, [this, card, before = old->current] { return nvml_->set_power_limit(card, before); });
        say(fmt::format("{} is {:g} W{}", what, milliwatts / 1000.0,
                        milliwatts == 1000 * watts ? "" : ", the nearest that the card allows"));
    }

    // NVML cannot tell whether a clock was locked before, so undoing this unlocks it.
    void lock_clock(void* card, const std::string& what, Nvml::Clock clock, unsigned mhz) {
        if (const auto result = nvml_->lock_clock(card, clock, mhz); !result)
            return refused(what, result.error());
        undo_.emplace_back(what, [this, card, clock] { return nvml_->unlock_clock(card, clock); });
        say(fmt::format("{} is locked at {} MHz", what, mhz));
    }

    void refused(const std::string& what, const std::string& cause) const {
        say(fmt::format("{} stays as it is: {}{}", what, cause,
                        geteuid() == 0 ? "" : "; changing it needs root"));
    }

    void say(const std::string& line) const { dprintf(socket_, "%s\n", printable(line).c_str()); }

    int socket_;
    std::optional<Nvml> nvml_;
    std::vector<std::pair<std::string, std::function<Nvml::Result<void>()>>> undo_;
};

[[noreturn]] void guard(int socket, const Settings& settings, const GpuDriver& driver) {
    // What ends the program must not end this, and it must not hold the program's terminal or pipes open.
    setsid();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) std::signal(signal, SIG_IGN);
    const Descriptor nowhere{open("/dev/null", O_RDWR)};
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere.get(), stream);

    Changes changes{socket};
    changes.apply(settings, driver);
    if (!settings.cards.keep) {
        read_available(socket);
        changes.undo();
    }
    exit_now(ExitCode::success);
}

// Shows the guard's lines, up to an empty one or its end.
void relay(int socket) {
    std::string line;
    pollfd source{socket, POLLIN, 0};
    for (char letter = 0; poll(&source, 1, patience_milliseconds) > 0;) {
        if (read(socket, &letter, 1) != 1 || (letter == '\n' && line.empty())) return;
        if (letter == '\n') tell_user(std::exchange(line, ""));
        if (letter != '\n') line += letter;
    }
    tell_user("NVML is slow to change the power limits and clocks; going on without waiting for it");
}

}  // namespace

CardSettingsGuard::CardSettingsGuard(const Settings& settings, const GpuDriver& driver) {
    const CardSettings& wanted = settings.cards;
    if (settings.devices.cpu ||
        (wanted.watts.empty() && wanted.core_mhz.empty() && wanted.memory_mhz.empty()))
        return;
    fill_closed_standard_streams();
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    socket_ = Descriptor{ends[0]};
    const pid_t child = checked(fork(), "fork");
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) guard(ends[1], settings, driver);
    relay(socket_.get());
}

CardSettingsGuard::~CardSettingsGuard() {
    if (socket_.get() < 0) return;
    shutdown(socket_.get(), SHUT_WR);
    relay(socket_.get());
}

}  // namespace lodeminer::app
