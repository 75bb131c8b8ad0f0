#include "algos/common/scanner.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace lodeminer {
namespace {

using Clock = std::chrono::steady_clock;

// The batch whose candidates, on average, fill half of the device's buffer.
u64 batch_for_candidates(const Target& target) {
    return Candidates::capacity / 2 * NonceRange::nonce_count / (u64{target.limit.top_word()} + 1);
}

// Devices compare only the top 32 bits, so a candidate may miss the target without being wrong.
void verify(Check check, const ScanRequest& request, NonceRange batch, std::vector<u32> nonces,
            ScanResult& result) {
    const Target& target = request.puzzle.target;
    std::ranges::sort(nonces);
    for (std::size_t i = 0; i < nonces.size(); ++i) {
        const Solution found = check_nonce(check, request.puzzle, nonces[i]);
        const bool repeated = i > 0 && nonces[i] == nonces[i - 1];
        if (repeated || !batch.contains(nonces[i]) || found.digest.top_word() > target.limit.top_word()) {
            ++result.wrong_results;
            request.on_wrong_result(nonces[i]);
        } else if (target.met_by(found.digest)) {
            ++result.solutions;
            request.on_solution(found);
        }
    }
}

}  // namespace

Scanner::Scanner(std::unique_ptr<Device> device, std::optional<u64> batch_size)
    : device_(std::move(device)), fixed_batch_size_(batch_size) {}

NonceRange Scanner::next_batch(NonceRange& untried, u64 limit) const {
    const u64 alignment = device_->batch_alignment();
    const u64 size = std::min(limit, fixed_batch_size_.value_or(std::max(sizer_.size(), alignment)));
    const u64 overhang = (untried.begin + size) % alignment;
    return untried.take(overhang < size ? size - overhang : size);
}

ScanResult Scanner::scan(const ScanRequest& request, const Kernels& kernels, Check check) {
    check_nonce(check, request.puzzle, 0);  // throws for a puzzle that no device should see
    device_->load(kernels, check, request.puzzle.header);
    device_->prepare(request.puzzle);
    if (kernels != std::exchange(sized_for_, kernels)) sizer_ = {};

    ScanResult result;
    NonceRange untried = request.nonces;
    u64 batch_limit = std::min(device_->max_batch(), batch_for_candidates(request.puzzle.target));
    std::deque<NonceRange> in_flight;
    bool wanted = true;
    for (Clock::time_point last_end = Clock::now();;) {
        while (wanted && !untried.empty() && in_flight.size() < Device::max_batches_in_flight) {
            device_->start(in_flight.emplace_back(next_batch(untried, batch_limit)));
        }
        if (in_flight.empty()) return result;

        const NonceRange batch = in_flight.front();
        in_flight.pop_front();
        Candidates candidates = device_->finish();
        const Clock::time_point now = Clock::now();
        sizer_.record(batch.size(), now - std::exchange(last_end, now));

        if (candidates.overflowed) {
            // Everything from this batch on is tried again in smaller pieces, which keeps solutions in order.
            if (batch.size() == 1) throw DeviceError("the device reports many results for one nonce");
            for (; !in_flight.empty(); in_flight.pop_front()) device_->finish();
            untried.begin = batch.begin;
            batch_limit = batch.size() / 2;
            continue;
        }
        verify(check, request, batch, std::move(candidates.nonces), result);
        result.hashes += batch.size();
        if (!request.on_batch(batch.size())) wanted = false;
    }
}

}  // namespace lodeminer
