#include "pool/client.hpp"

#include <mutex>

#include "pool/curl/curl_transport.hpp"
#include "pool/failover.hpp"

namespace lodeminer::pool {

// Only the thread in run() touches the pools. Others leave it shares and commands, and read its last status.
class Client::Loop {
public:
    using Command = std::function<void(Failover&)>;

    Loop(Settings settings, std::vector<PoolSettings> pools, JobSink& jobs, ShareQueue& shares, Log log,
         std::function<double()> hash_rate, Clock clock)
        : settings_(std::move(settings)),
          jobs_(jobs),
          shares_(shares),
          log_(std::move(log)),
          hash_rate_(std::move(hash_rate)),
          clock_(std::move(clock)),
          transport_(settings_.transport),
          failover_({settings_, transport_, jobs_, log_, hash_rate_}, std::move(pools)),
          status_(failover_.status(clock_())) {}

    void reload(Settings settings, std::vector<PoolSettings> pools) {
        command([this, settings = std::move(settings), pools = std::move(pools)](Failover& failover) {
            transport_.configure(settings.transport);
            failover.reload(std::exchange(settings_, settings), pools);
        });
    }

    Outcome run(const std::stop_token& stop) {
        // Traffic and shares end a wait at once; this only sets how late a deadline may be noticed.
        constexpr std::chrono::milliseconds longest_wait{100};
        const std::stop_callback wake_to_stop{stop, [this] { shares_.wake(); }};
        std::optional<Outcome> outcome;
        while (!outcome) {
            shares_.clear_wake();
            // Read before the pass, so that shares posted before the request still go out.
            const bool stopping = stop.stop_requested();
            outcome = pass(clock_());
            if (stopping && !outcome) outcome = Outcome::stopped;
            transport_.wait(outcome ? std::chrono::milliseconds{} : longest_wait, shares_.wake_descriptor());
        }
        jobs_.withdraw();
        failover_.finish();
        return *outcome;
    }

    void obey_orders() {
        for (const Command& command : take_commands()) command(failover_);
        status_ = failover_.status(clock_());
    }

    ClientStatus status() const {
        const std::scoped_lock lock{mutex_};
        return status_;
    }

    void command(Command command) {
        const std::scoped_lock lock{mutex_};
        commands_.push_back(std::move(command));
        shares_.wake();
    }

private:
    // Input comes before shares, so that none is sent for a job that the pool has just voided.
    std::optional<Outcome> pass(Time now) {
        for (const Command& command : take_commands()) command(failover_);
        const std::optional<Outcome> outcome = failover_.advance(now);
        if (!outcome) send_shares(now);
        report_dropped_shares(now);
        ClientStatus status = failover_.status(now);
        const std::scoped_lock lock{mutex_};
        status_ = std::move(status);
        return outcome;
    }

    std::vector<Command> take_commands() {
        const std::scoped_lock lock{mutex_};
        return std::exchange(commands_, {});
    }

    void send_shares(Time now) {
        // Workers can post faster than this takes, so it must not wait for the queue to empty.
        constexpr unsigned most_at_once = 1024;
        for (unsigned count = 0; count < most_at_once; ++count) {
            if (!shares_.pop_if([&](const Share& share) { return failover_.offer(share, now); })) return;
        }
        shares_.wake();
    }

    void report_dropped_shares(Time now) {
        if (now < next_drop_report_) return;
        if (const u64 dropped = shares_.take_dropped(); dropped > 0) {
            log_.warning("{} shares were dropped: the difficulty is so low that the pool cannot keep up",
                         dropped);
            next_drop_report_ = now + std::chrono::seconds{10};
        }
    }

    Settings settings_;
    JobSink& jobs_;
    ShareQueue& shares_;
    const Log log_;
    const std::function<double()> hash_rate_;
    const Clock clock_;
    CurlTransport transport_;
    Failover failover_;
    Time next_drop_report_;

    mutable std::mutex mutex_;
    std::vector<Command> commands_;
    ClientStatus status_;
};

Client::Client(Settings settings, std::vector<PoolSettings> pools, JobSink& jobs, ShareQueue& shares, Log log,
               std::function<double()> hash_rate, Clock clock) {
    validate(settings, pools);
    loop_ = std::make_unique<Loop>(std::move(settings), std::move(pools), jobs, shares, std::move(log),
                                   std::move(hash_rate), std::move(clock));
}

Client::~Client() = default;

Outcome Client::run(const std::stop_token& stop) { return loop_->run(stop); }

void Client::obey_orders() { loop_->obey_orders(); }

ClientStatus Client::status() const { return loop_->status(); }

bool Client::switch_pool(std::optional<std::size_t> index) {
    const std::vector<PoolStatus> pools = status().pools;
    if (index && (*index >= pools.size() || pools[*index].state == PoolState::disabled)) return false;
    loop_->command([index](Failover& failover) { failover.switch_pool(index); });
    return true;
}

void Client::set_url(std::string_view url, PoolTotals earlier) {
    loop_->command([parsed = parse_url(url), totals = std::move(earlier)](Failover& failover) {
        failover.set_url(parsed, totals);
    });
}

void Client::reload(Settings settings, std::vector<PoolSettings> pools) {
    validate(settings, pools);
    loop_->reload(std::move(settings), std::move(pools));
}

}  // namespace lodeminer::pool
