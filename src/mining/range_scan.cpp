#include "mining/range_scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>

#include "mining/self_test.hpp"

namespace lodeminer::mining {
namespace {

// Chunks grow to about equal times, so that a fast device rarely waits for a slow one's turn.
constexpr u64 first_chunk_size = 1024;
constexpr Seconds chunk_time{0.2};
constexpr double most_solutions_in_a_chunk = 16384;

class RangeScan {
public:
    RangeScan(const Algorithm& algorithm, const Puzzle& puzzle, NonceRange nonces,
              const std::function<void(const Solution&)>& on_solution)
        : algorithm_(algorithm),
          puzzle_(puzzle),
          on_solution_(on_solution),
          left_(nonces),
          turn_(nonces.begin) {}

    void take_part(const DeviceSlot& slot) {
        try {
            scan_chunks(slot);
        } catch (const DeviceError& error) {
            abandon();
            throw DeviceError(fmt::format("{} failed: {}", slot.identity(), error.what()));
        } catch (...) {
            abandon();
            throw;
        }
    }

private:
    // A card is opened only if there is a chunk for it.
    void scan_chunks(const DeviceSlot& slot) {
        NonceRange chunk = take(first_chunk_size);
        if (chunk.empty()) return;
        Scanner scanner{slot.open(), slot.batch_size};
        if (slot.gpu) quick_self_test(scanner, algorithm_);
        while (!chunk.empty()) {
            const Clock::time_point start = Clock::now();
            const std::vector<Solution> solutions = scan(scanner, chunk);
            const u64 next_size = size_after(chunk.size(), Clock::now() - start);
            report(chunk, solutions);
            chunk = take(next_size);
        }
    }

    std::vector<Solution> scan(Scanner& scanner, NonceRange chunk) const {
        std::vector<Solution> solutions;
        ScanRequest request{.puzzle = puzzle_, .nonces = chunk};
        request.on_solution = [&](const Solution& solution) { solutions.push_back(solution); };
        request.on_wrong_result = [](u32 nonce) {
            throw DeviceError(fmt::format("result for {:08x} does not validate on CPU", nonce));
        };
        algorithm_.scanhash(scanner, request);
        return solutions;
    }

    u64 size_after(u64 size, Seconds took) const {
        const double by_time = static_cast<double>(size) * std::min(chunk_time / took, 16.0);
        const double by_memory = most_solutions_in_a_chunk * puzzle_.target.hashes_per_solution();
        return std::max(static_cast<u64>(std::min(by_time, by_memory)), first_chunk_size);
    }

    NonceRange take(u64 size) {
        const std::scoped_lock lock{mutex_};
        return left_.take(abandoned_ ? 0 : size);
    }

    void report(NonceRange chunk, const std::vector<Solution>& solutions) {
        std::unique_lock lock{mutex_};
        turn_passed_.wait(lock, [&] { return turn_ == chunk.begin || abandoned_; });
        if (abandoned_) return;
        std::ranges::for_each(solutions, on_solution_);
        turn_ = chunk.end;
        turn_passed_.notify_all();
    }

    void abandon() {
        const std::scoped_lock lock{mutex_};
        abandoned_ = true;
        turn_passed_.notify_all();
    }

    const Algorithm& algorithm_;
    const Puzzle& puzzle_;
    const std::function<void(const Solution&)>& on_solution_;

    std::mutex mutex_;
    std::condition_variable turn_passed_;
    NonceRange left_;
    u64 turn_;  // the first nonce not yet reported on
    bool abandoned_ = false;
};

}  // namespace

void scan_range(const std::vector<DeviceSlot>& slots, const Algorithm& algorithm, const Puzzle& puzzle,
                NonceRange nonces, const std::function<void(const Solution&)>& on_solution) {
    RangeScan scan{algorithm, puzzle, nonces, on_solution};
    std::vector<std::future<void>> parts;
    parts.reserve(slots.size());
    for (const DeviceSlot& slot : slots) {
        parts.push_back(std::async(std::launch::async, [&] { scan.take_part(slot); }));
    }
    for (std::future<void>& part : parts) part.get();
}

}  // namespace lodeminer::mining
