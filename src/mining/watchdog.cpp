#include "mining/watchdog.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "mining/sleep.hpp"

namespace lodeminer::mining {
namespace {

// Counts its own rounds, not the time, so that a process that was suspended does not blame its cards.
void watch(const std::stop_token& stop, Seconds round, const std::function<Watchdog::Sign()>& look,
           const Watchdog::HangHandler& on_hang) {
    u64 beats = 0;
    Seconds silence{};
    while (sleep_unless_stopped(round, stop)) {
        const Watchdog::Sign sign = look();
        const bool silent = std::exchange(beats, sign.beats) == sign.beats && sign.patience;
        silence = silent ? silence + round : Seconds{0};
        if (silent && silence >= *sign.patience) {
            on_hang(fmt::format("hung, with no answer for {:.1f} seconds", silence.count()));
            return;
        }
    }
}

// Only finish() is a mere wait for a batch. Any other call may be the one that loads a kernel.
class WatchedDevice : public Device {
public:
    WatchedDevice(const DeviceSlot& slot, Seconds batch_timeout, const Watchdog::HangHandler& on_hang)
        : batch_patience_(batch_patience(slot, batch_timeout)),
          watchdog_(batch_timeout, std::bind_front(&WatchedDevice::sign, this), on_hang) {
        const Call call{*this};
        device_ = slot.open();
    }
    ~WatchedDevice() override {
        const Call call{*this};
        device_.reset();
    }

    void prepare(const Chain& chain, const Puzzle& puzzle) override {
        const Call call{*this};
        device_->prepare(chain, puzzle);
    }
    u64 max_batch() const override { return device_->max_batch(); }
    u64 batch_alignment() const override { return device_->batch_alignment(); }
    void start(NonceRange nonces) override {
        const Call call{*this};
        device_->start(nonces);
    }
    Candidates finish() override {
        const Call call{*this, batch_patience_};
        return device_->finish();
    }
    std::vector<Digest> digests(const Chain& chain, const Puzzle& puzzle, NonceRange nonces) override {
        const Call call{*this};
        return device_->digests(chain, puzzle, nonces);
    }

private:
    // Lives as long as one call to the device.
    class Call {
    public:
        explicit Call(WatchedDevice& device, Seconds patience = Watchdog::start_patience) : device_(device) {
            device_.beat(patience);
        }
        ~Call() { device_.beat(std::nullopt); }

    private:
        WatchedDevice& device_;
    };

    void beat(std::optional<Seconds> patience) {
        const std::scoped_lock lock{mutex_};
        sign_ = {sign_.beats + 1, patience};
    }

    Watchdog::Sign sign() {
        const std::scoped_lock lock{mutex_};
        return sign_;
    }

    const Seconds batch_patience_;
    std::mutex mutex_;
    Watchdog::Sign sign_;
    Watchdog watchdog_;
    std::unique_ptr<Device> device_;
};

}  // namespace

Watchdog::Watchdog(Seconds batch_timeout, std::function<Sign()> look, HangHandler on_hang) {
    if (batch_timeout == Seconds{0}) return;
    thread_ =
        std::jthread{watch, std::min(batch_timeout / 4, Seconds{1}), std::move(look), std::move(on_hang)};
}

// A batch of the size that the user chose may rightly be long.
Seconds batch_patience(const DeviceSlot& slot, Seconds batch_timeout) {
    constexpr double slowest_hash_rate = 5e6;
    return batch_timeout + Seconds{static_cast<double>(slot.batch_size.value_or(0)) / slowest_hash_rate};
}

DeviceSlot watched(DeviceSlot slot, Seconds batch_timeout, const Watchdog::HangHandler& on_hang) {
    if (!slot.gpu) return slot;
    slot.open = [slot, batch_timeout, on_hang] {
        return std::make_unique<WatchedDevice>(slot, batch_timeout, on_hang);
    };
    return slot;
}

}  // namespace lodeminer::mining
