#include "mining/watchdog.hpp"

#include <fmt/format.h>

#include <mutex>
#include <thread>

#include "support/sleep.hpp"

namespace lodeminer::mining {
namespace {

constexpr Seconds loading_patience{300};

class Watchdog {
public:
    Watchdog(Seconds round, HangHandler on_hang)
        : thread_([this, round, on_hang = std::move(on_hang)](const std::stop_token& stop) {
              watch(stop, round, on_hang);
          }) {}

    // Returns what `call` returns. It has hung if it takes longer than `patience`.
    auto time(Seconds patience, const auto& call) {
        expect(patience);
        const EndOfCall end{*this};
        return call();
    }

private:
    struct EndOfCall {
        Watchdog& watchdog;

        ~EndOfCall() { watchdog.expect(std::nullopt); }
    };

    void expect(std::optional<Seconds> patience) {
        const std::scoped_lock lock{mutex_};
        patience_ = patience;
        rounds_ = 0;
    }

    // Counts its own rounds, not the time, so that a process that was suspended does not blame its cards.
    void watch(const std::stop_token& stop, Seconds round, const HangHandler& on_hang) {
        while (sleep_unless_stopped(round, stop)) {
            std::unique_lock lock{mutex_};
            const Seconds silence = round * rounds_++;
            if (!patience_ || silence < *patience_) continue;
            lock.unlock();
            on_hang(fmt::format("hung, with no answer for {:.1f} seconds", silence.count()));
            return;
        }
    }

    std::mutex mutex_;
    std::optional<Seconds> patience_;  // none between calls
    unsigned rounds_ = 0;
    std::jthread thread_;
};

class WatchedDevice final : public Device {
public:
    WatchedDevice(const DeviceSlot& slot, Seconds timeout, const HangHandler& on_hang)
        // A batch of the size that the user chose may rightly be long.
        : patience_(timeout + Seconds{static_cast<double>(slot.batch_size.value_or(0)) / slowest_hash_rate}),
          watchdog_(std::min(timeout / 4, Seconds{1}), on_hang),
          device_(watchdog_.time(loading_patience, slot.open)) {}
    ~WatchedDevice() override {
        watchdog_.time(patience_, [&] { device_.reset(); });
    }

    void load(const Kernels& kernels, Check check, const Header& header) override {
        watchdog_.time(loading_patience, [&] { device_->load(kernels, check, header); });
    }
    std::vector<std::string> tunings() const override { return device_->tunings(); }
    void prepare(const Puzzle& puzzle, unsigned tuning) override {
        watchdog_.time(patience_, [&] { device_->prepare(puzzle, tuning); });
    }
    u64 max_batch() const override { return device_->max_batch(); }
    u64 batch_alignment() const override { return device_->batch_alignment(); }
    void start(NonceRange nonces) override {
        watchdog_.time(patience_, [&] { device_->start(nonces); });
    }
    void wait(unsigned batches) override {
        watchdog_.time(patience_, [&] { device_->wait(batches); });
    }
    Candidates finish() override {
        return watchdog_.time(patience_, [&] { return device_->finish(); });
    }
    void cancel() noexcept override { device_->cancel(); }
    std::optional<double> joules() override {
        return watchdog_.time(patience_, [&] { return device_->joules(); });
    }
    std::vector<Digest> digests(NonceRange nonces) override {
        return watchdog_.time(patience_, [&] { return device_->digests(nonces); });
    }

private:
    static constexpr double slowest_hash_rate = 5e6;

    const Seconds patience_;
    Watchdog watchdog_;
    std::unique_ptr<Device> device_;
};

}  // namespace

DeviceSlot watched(DeviceSlot slot, Seconds timeout, const HangHandler& on_hang) {
    if (!slot.gpu || timeout == Seconds{0}) return slot;
    slot.open = [slot, timeout, on_hang] { return std::make_unique<WatchedDevice>(slot, timeout, on_hang); };
    return slot;
}

}  // namespace lodeminer::mining
