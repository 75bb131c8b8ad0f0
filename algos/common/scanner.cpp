#include "algos/common/scanner.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace lodeminer {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = BatchSizer::Seconds;

// The work that is queued on the device. The host wakes twice in that time, and each waking is dear.
constexpr Seconds queue_time = Device::max_batches_in_flight * BatchSizer::batch_time;
// A trial has to end on time, and to see when the energy counter moves.
constexpr Seconds trial_queue_time = queue_time / 4;

// The batch whose candidates, on average, fill half of the device's buffer.
u64 batch_for_candidates(const Target& target) {
    return Candidates::capacity / 2 * NonceRange::nonce_count / (u64{target.limit.top_word()} + 1);
}

}  // namespace

// One call of scan(). It works in stints: each begins and ends with no batch in flight, so that the next may
// have another tuning or smaller batches.
class Scanner::Scan {
public:
    Scan(Scanner& scanner, Pace& pace, const ScanRequest& request, Check check)
        : device_(*scanner.device_),
          fixed_batch_size_(scanner.fixed_batch_size_),
          pace_(pace),
          request_(request),
          check_(check),
          untried_(request.nonces),
          batch_limit_(batch_for_candidates(request.puzzle.target)) {}

    ScanResult run() {
        const std::stop_callback on_stop{request_.stop, [this] { device_.cancel(); }};
        do {
            const bool is_trial = !request_.tuning && !pace_.tuner.done();
            device_.prepare(request_.puzzle, request_.tuning.value_or(pace_.tuner.current()));
            run_stint(is_trial);
            if (is_trial) pace_.tuner.pause();
            if (is_trial && pace_.tuner.done()) request_.on_tuned(pace_.tuner.report());
        } while (has_more());
        return result_;
    }

private:
    bool has_more() const { return wanted_ && !request_.stop.stop_requested() && !untried_.empty(); }

    void run_stint(bool is_trial) {
        Tuner& tuner = pace_.tuner;
        const bool reads_energy = is_trial && tuner.wants_energy();
        has_gap_ = false;
        for (Clock::time_point last_end = Clock::now();;) {
            const bool goes_on =
                has_more() && !has_gap_ && (!is_trial || tuner.time_left() > Seconds::zero());
            if (goes_on) fill_queue(is_trial ? trial_queue_time : queue_time);
            if (in_flight_.empty()) return;

            // The other half keeps the device busy until the queue is full again.
            const auto ended =
                static_cast<unsigned>(goes_on ? (in_flight_.size() + 1) / 2 : in_flight_.size());
            device_.wait(ended);
            const u64 hashes_before = result_.hashes;
            for (unsigned i = 0; i < ended; ++i) finish_batch();

            const u64 hashes = result_.hashes - hashes_before;
            const Clock::time_point now = Clock::now();
            const Seconds elapsed = now - std::exchange(last_end, now);
            if (hashes > 0) pace_.sizer.record(hashes, elapsed);
            if (is_trial) tuner.record(hashes, elapsed, reads_energy ? device_.joules() : std::nullopt);
            if (hashes > 0 && !request_.on_progress(hashes)) {
                wanted_ = false;
                device_.cancel();
            }
        }
    }

    void fill_queue(Seconds time) {
        const u64 alignment = device_.batch_alignment();
        const u64 size = std::min(
            {batch_limit_, device_.max_batch(),
             fixed_batch_size_.value_or(std::max(pace_.sizer.nonces_in(BatchSizer::batch_time), alignment))});
        pace_.batch_size = size;
        const u64 depth =
            std::clamp<u64>(pace_.sizer.nonces_in(time) / size, 2, Device::max_batches_in_flight);
        while (in_flight_.size() < depth && !untried_.empty()) {
            const u64 overhang = (untried_.begin + size) % alignment;
            device_.start(in_flight_.emplace_back(untried_.take(overhang < size ? size - overhang : size)));
        }
    }

    // After a batch that is cancelled or overflows, the later ones count as untried too. So the nonces that
    // were tried are always the first of the range, and their solutions come in order.
    void finish_batch() {
        const NonceRange batch = in_flight_.front();
        in_flight_.pop_front();
        Candidates candidates = device_.finish();
        if (has_gap_) return;
        if (candidates.cancelled || candidates.overflowed) {
            if (candidates.overflowed && batch.size() == 1)
                throw DeviceError("the device reports many results for one nonce");
            if (candidates.overflowed) batch_limit_ = batch.size() / 2;
            has_gap_ = true;
            untried_.begin = batch.begin;
            device_.cancel();
            return;
        }
        verify(batch, std::move(candidates.nonces));
        result_.hashes += batch.size();
    }

    // Devices compare only the top 32 bits, so a candidate may miss the target without being wrong.
    void verify(NonceRange batch, std::vector<u32> nonces) {
        const Target& target = request_.puzzle.target;
        std::ranges::sort(nonces);
        for (std::size_t i = 0; i < nonces.size(); ++i) {
            const Solution found = check_nonce(check_, request_.puzzle, nonces[i]);
            const bool repeated = i > 0 && nonces[i] == nonces[i - 1];
            if (repeated || !batch.contains(nonces[i]) || found.digest.top_word() > target.limit.top_word()) {
                ++result_.wrong_results;
                request_.on_wrong_result(nonces[i]);
            } else if (target.met_by(found.digest)) {
                ++result_.solutions;
                request_.on_solution(found);
            }
        }
    }

    Device& device_;
    const std::optional<u64> fixed_batch_size_;
    Pace& pace_;
    const ScanRequest& request_;
    const Check check_;

    NonceRange untried_;
    u64 batch_limit_;
    std::deque<NonceRange> in_flight_;
    bool wanted_ = true;
    bool has_gap_ = false;
    ScanResult result_;
};

Scanner::Scanner(std::unique_ptr<Device> device, std::optional<u64> batch_size)
    : device_(std::move(device)), fixed_batch_size_(batch_size) {}

ScanResult Scanner::scan(const ScanRequest& request, const Kernels& kernels, Check check) {
    check_nonce(check, request.puzzle, 0);  // throws for a puzzle that no device should see
    device_->load(kernels, check, request.puzzle.header);
    return Scan{*this, pace_for(kernels), request, check}.run();
}

Scanner::Pace& Scanner::pace_for(const Kernels& kernels) {
    const auto known = std::ranges::find(paces_, kernels, &Pace::kernels);
    if (known == paces_.end()) {
        paces_.push_front({kernels, Tuner{device_->tunings(), device_->joules().has_value()}});
    } else {
        std::rotate(paces_.begin(), known, known + 1);
    }
    return paces_.front();
}

}  // namespace lodeminer
