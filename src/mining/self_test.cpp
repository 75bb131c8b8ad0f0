#include "mining/self_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>

#include "lodeminer/hex.hpp"
#include "mining/samples.hpp"

namespace lodeminer::mining {
namespace {

// Odd, so that no range is a whole number of warps or blocks.
constexpr u64 first_round_size = 67;
constexpr u64 largest_round_size = (u64{1} << 18) + 1;

[[noreturn]] void fail(std::string_view subject, std::string_view difference) {
    throw DeviceError(fmt::format("self-test of {} failed: {}", subject, difference));
}

// sph is what limits a long test, so long ranges use every core.
std::vector<Solution> reference_hashes(const Sample& sample, NonceRange nonces) {
    constexpr u64 smallest_share = 1024;
    std::vector<Solution> hashes(nonces.size());
    const auto hash_part = [&](NonceRange part) {
        for (u64 nonce = part.begin; nonce < part.end; ++nonce) {
            hashes[nonce - nonces.begin] = check_nonce(sample.algorithm->check, sample.puzzle, nonce);
        }
    };
    const u64 cores = std::max(std::thread::hardware_concurrency(), 1U);
    const u64 share = std::max(nonces.size() / cores + 1, smallest_share);
    std::vector<std::future<void>> parts;
    for (NonceRange left = nonces; !left.empty();) {
        parts.push_back(std::async(std::launch::async, hash_part, left.take(share)));
    }
    for (std::future<void>& part : parts) part.get();
    return hashes;
}

// It follows a scan of the sample. A dedicated kernel has no digests, and is checked by its solutions alone.
void check_digests(Device& device, const Sample& sample, NonceRange nonces,
                   std::span<const Solution> hashes) {
    const std::vector<Digest> digests = device.digests(nonces);
    if (digests.empty()) return;
    const auto [expected, actual] = std::ranges::mismatch(hashes, digests, {}, &Solution::digest);
    if (expected != hashes.end()) {
        fail(sample.name(), fmt::format("wrong digest for nonce {:08x}", expected->header.nonce()));
    }
}

void check_tuning(Scanner& scanner, unsigned tuning, const Sample& sample, NonceRange nonces,
                  std::vector<Solution> hashes, const Target& target) {
    std::erase_if(hashes, [&](const Solution& hash) { return !target.met_by(hash.digest); });
    std::vector<Solution> found;
    ScanRequest request{.puzzle = sample.puzzle, .nonces = nonces, .tuning = tuning};
    request.puzzle.target = target;
    request.on_solution = [&](const Solution& solution) { found.push_back(solution); };
    const ScanResult result = sample.algorithm->scanhash(scanner, request);
    if (found != hashes || result.wrong_results > 0) {
        fail(sample.name(),
             fmt::format(
                 "{} solutions and {} wrong results in nonces {:08x}-{:08x}, where sph has {} solutions",
                 found.size(), result.wrong_results, nonces.begin, nonces.end - 1, hashes.size()));
    }
}

// With every tuning, since any may be the one that mines. How many there are shows once the first has run.
void check_solutions(Scanner& scanner, const Sample& sample, NonceRange nonces,
                     const std::vector<Solution>& hashes, const Target& target) {
    unsigned tuning = 0;
    do {
        check_tuning(scanner, tuning, sample, nonces, hashes, target);
        check_digests(scanner.device(), sample, nonces, hashes);
    } while (++tuning < scanner.device().tunings().size());
}

// A target that about `count` of the hashes meet. It is one of them, which makes that nonce a solution by
// equality.
Target admitting(std::size_t count, std::span<const Solution> hashes) {
    std::vector<Digest> digests;
    for (const Solution& hash : hashes) digests.push_back(hash.digest);
    const auto last = digests.begin() + static_cast<std::ptrdiff_t>(std::min(count, digests.size()) - 1);
    std::ranges::nth_element(digests, last, {}, &Digest::top_word);
    return {*last};
}

void check_range(Scanner& scanner, const Sample& sample, NonceRange nonces) {
    // More than one batch can report.
    constexpr std::size_t most_solutions = Candidates::capacity * 3 / 2;
    const std::vector<Solution> hashes = reference_hashes(sample, nonces);
    const Target target = admitting(std::min(hashes.size() / 4, most_solutions), hashes);
    check_solutions(scanner, sample, nonces, hashes, target);
}

void check_known_answer(Scanner& scanner, const Algorithm& algorithm) {
    const Header header{from_hex(algorithm.known_answer.header)};
    const Solution known{header, Digest::from_display_hex(algorithm.known_answer.digest)};
    if (algorithm.hash(header) != known) fail(algorithm.name, "sph misses the known answer");
    const Sample sample{&algorithm, "", {header}};
    const NonceRange nonce{header.nonce(), u64{header.nonce()} + 1};
    check_solutions(scanner, sample, nonce, {known}, Target{known.digest});
}

// The first and the last nonce of a range are solutions, and their neighbours outside it would be too.
void check_edges(Scanner& scanner, const Sample& sample) {
    const Target anything = Target::one_in(1);
    constexpr u64 top = NonceRange::nonce_count;
    for (const NonceRange nonces : {NonceRange{0, 1}, {top - 1, top}, {top / 2 - 17, top / 2 + 16}}) {
        check_solutions(scanner, sample, nonces, reference_hashes(sample, nonces), anything);
    }
}

// Rounds alternate between the two ends of the nonces and work inwards, so that no nonce comes twice.
u64 check_rounds(Scanner& scanner, const Sample& sample, Seconds duration) {
    const Clock::time_point start = Clock::now();
    NonceRange left = NonceRange::all();
    u64 size = first_round_size;
    for (bool from_top = true; left.size() >= size; from_top = !from_top) {
        const Clock::time_point round_start = Clock::now();
        if (from_top) left.end -= size;
        check_range(scanner, sample, from_top ? NonceRange{left.end, left.end + size} : left.take(size));
        if (Clock::now() - start >= duration) break;
        if (Clock::now() - round_start < duration / 12) size = std::min(3 * size, largest_round_size);
    }
    return NonceRange::nonce_count - left.size();
}

}  // namespace

void quick_self_test(Scanner& scanner, const Algorithm& algorithm) {
    check_known_answer(scanner, algorithm);
    for (const Sample& sample : samples_of(algorithm)) check_rounds(scanner, sample, Seconds{0});
}

u64 thorough_self_test(Scanner& scanner, const Algorithm& algorithm, Seconds duration) {
    check_known_answer(scanner, algorithm);
    const std::vector<Sample> samples = samples_of(algorithm);
    u64 compared = 0;
    for (const Sample& sample : samples) {
        check_edges(scanner, sample);
        compared += check_rounds(scanner, sample, duration / samples.size());
    }
    return compared;
}

}  // namespace lodeminer::mining
