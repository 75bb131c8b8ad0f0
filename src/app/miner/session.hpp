#pragma once

#include "app/miner/ledger.hpp"
#include "app/miner/supervisor.hpp"
#include "app/options/settings.hpp"
#include "mining/crew.hpp"
#include "pool/client.hpp"

namespace lodeminer::app {

// One miner process: the pool client, the crew and the monitor, joined up. A fault in any card ends it.
class Session {
public:
    struct Plan {
        Settings settings;
        std::vector<mining::DeviceSlot> slots;
        Ledger ledger;
        mining::Clock::time_point start;  // of the program
        // For SIGHUP. Throws std::invalid_argument.
        std::function<Settings()> load_again;
    };

    Session(Plan plan, const Lifeline& lifeline, Log log);

    // Mines until the program should end with the code returned or, if there is none, be restarted. The
    // process must then exit without destroying the session, as a card's thread may be stuck.
    std::optional<ExitCode> run();

    RigStatus status() const;
    // The rate at which the cards last mined, even if they have stopped since.
    double last_hash_rate() const;

private:
    struct Ending {
        std::optional<ExitCode> code;
    };

    monitor::Rig controls();
    void repeat_orders();
    bool switch_pool(std::optional<std::size_t> index);
    bool set_url(const std::string& url);
    void announce() const;
    void keep_house();
    void start_workers();
    void log_rates() const;
    [[noreturn]] void reload_on_request();
    void reload();
    void blame(const mining::Fault& fault);
    void end_with(ExitCode code);
    void report_to_supervisor() const;
    std::chrono::milliseconds uptime() const;

    const Plan plan_;
    const Lifeline& lifeline_;
    const Log log_;

    mutable std::mutex mutex_;  // for the ledger and the ending
    Ledger ledger_;
    std::optional<Ending> ending_;
    std::stop_source stop_;

    mining::WorkBoard board_;
    pool::Client client_;
    mining::Crew crew_;
    std::vector<bool> started_;
    std::optional<monitor::Monitor> monitor_;
    std::atomic<bool> reload_wanted_ = false;
    std::jthread reloader_;
    std::jthread housekeeper_;
};

}  // namespace lodeminer::app
