#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lodeminer/chain.hpp"
#include "lodeminer/nonce_range.hpp"
#include "lodeminer/puzzle.hpp"

namespace lodeminer {

// The device has failed, and the process may have to be replaced before it works again.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The device lacks the memory for this algorithm or puzzle, but is sound and may take another.
class OutOfDeviceMemory : public DeviceError {
public:
    using DeviceError::DeviceError;
};

namespace cuda {
class Search;
struct Card;
}  // namespace cuda

// What a GPU runs for an algorithm.
struct Kernels {
    // A search that was written for it alone. It gives null on a card that it does not fit.
    std::unique_ptr<cuda::Search> (*dedicated)(const cuda::Card& card) = nullptr;
    // For the chain engine, where there is no such search.
    ChainOf chain = nullptr;

    bool operator==(const Kernels&) const = default;
};

// The outcome of one batch.
struct Candidates {
    static constexpr u32 capacity = 1024;

    // In any order: each nonce whose digest's top 32 bits are at most the target's.
    std::vector<u32> nonces;
    // There were more than `capacity`, so `nonces` is incomplete.
    bool overflowed = false;
    // The batch did not run.
    bool cancelled = false;
};

// Something that tries nonces: a GPU, or a CPU thread. Used by the thread that opened it. Every call may
// throw DeviceError.
class Device {
public:
    static constexpr unsigned max_batches_in_flight = 24;

    virtual ~Device() = default;

    // Gets ready for an algorithm on this header: a GPU for the kernels, a CPU for the check. This is the
    // only call that may take long, as the driver may have to compile. No batch may be in flight.
    virtual void load(const Kernels& kernels, Check check, const Header& header) = 0;
    // The ways to run what is loaded, by name. They give the same results, and which is best depends on the
    // card.
    virtual std::vector<std::string> tunings() const { return {""}; }
    // Sets what later batches work on, and how. It follows load() for the same header. No batch may be in
    // flight.
    virtual void prepare(const Puzzle& puzzle, unsigned tuning) = 0;
    // The most nonces that a batch of the prepared puzzle may hold.
    virtual u64 max_batch() const = 0;
    // Batches that start and end at multiples of this waste no work. Any other range is correct too.
    virtual u64 batch_alignment() const = 0;

    // Begins a batch without waiting for it. `nonces` is not empty.
    virtual void start(NonceRange nonces) = 0;
    // Sleeps until this many of the oldest batches in flight have ended, and wakes only once.
    virtual void wait(unsigned /*batches*/) {}
    // Takes the oldest batch's outcome, waiting for it if need be.
    virtual Candidates finish() = 0;
    // Until the next prepare(), batches that have not begun to run are skipped. Any thread may call it.
    virtual void cancel() noexcept = 0;

    // The energy that the device has used, if it is to be tuned for efficiency and can tell.
    virtual std::optional<double> joules() { return std::nullopt; }

    // For tests: each nonce's whole digest for the prepared puzzle, or none from kernels that compute only
    // its top word. No batch may be in flight.
    virtual std::vector<Digest> digests(NonceRange nonces) = 0;
};

}  // namespace lodeminer
