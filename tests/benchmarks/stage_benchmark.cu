// Times each hash alone and each launch of each algorithm, in nanoseconds per nonce.
//
//     stage-benchmark [--once] [--64k] [NAME...]
//
// A name is a stage or an algorithm. --once runs a single batch of each, for a profiler to count its
// instructions.

#include <chrono>
#include <cstdio>
#include <optional>
#include <set>
#include <string>

#include "algos/algorithm.hpp"
#include "cuda/chain/chain_search.cuh"
#include "cuda/searches/searches.hpp"
#include "lodeminer/hex.hpp"

namespace lodeminer::cuda {
namespace {

using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Releaser<cudaEventDestroy>>;

// Shows a profiler where one row's kernels end.
__global__ void end_of_row() {}

std::string text_of(const Program& program) {
    std::string text;
    for (const Operation& operation : program.operations) {
        text += (text.empty() ? "" : " > ") + std::string{name_of(operation.stage)};
        if (operation.input == Input::header || operation.input == Input::sealed_header) text += "(header)";
    }
    return text;
}

std::string text_of(const PlannedPass& pass) {
    if (pass.programs.size() > 2) return text_of(pass.programs[0]) + ", in any order";
    return text_of(pass.programs[0]) + (pass.programs.size() == 2 ? " or " + text_of(pass.programs[1]) : "");
}

class Bench {
public:
    Bench(const Card& card, bool once) : card_(card), once_(once) {}

    // The last stage of the chain, with no other fused to it.
    void stage(const Chain& chain) {
        passes("stage", {chain, card_, chain_batch, Ending::compare, 1}, chain.size() - 1);
    }

    void algorithm(const Algorithm& algorithm) {
        const std::string name{algorithm.name};
        const std::unique_ptr<Search> search = dedicated_search(algorithm.chain, card_);
        if (!search) return passes(name, {algorithm.chain, card_, chain_batch});
        search->prepare(puzzle_);
        measure({name + "\tdedicated\twhole"}, u64{1} << 27, [&](const Batch& batch, const auto& mark) {
            search->start(batch);
            mark();
        });
    }

private:
    using Mark = std::function<void()>;

    static constexpr u64 chain_batch = u64{1} << 21;

    void passes(const std::string& name, ChainSearch search, std::optional<std::size_t> only = std::nullopt) {
        std::vector<std::string> rows;
        for (const Leg& leg : search.plan()) {
            for (const PlannedPass& pass : leg.passes) {
                const bool shown = !only || rows.size() == *only;
                rows.push_back(shown ? name + "\t" + std::string{pass.kernel->name} + "\t" + text_of(pass)
                                     : "");
            }
        }
        search.prepare(puzzle_);
        measure(rows, search.max_batch(),
                [&](const Batch& batch, const Mark& mark) { search.start(batch, mark); });
    }

    // `run` queues one batch and calls `mark` after the kernels of each row. Prints each row's median.
    void measure(const std::vector<std::string>& rows, u64 nonces,
                 const std::function<void(const Batch&, const Mark&)>& run) {
        std::vector<std::vector<float>> times(rows.size());
        for (int repeat = 0; repeat < (once_ ? 1 : 9); ++repeat) {
            check(cudaMemset(findings_.get(), 0, sizeof(Findings)), "cudaMemset");
            std::vector<Event> events;
            const Mark mark = [&] {
                if (once_) launch(end_of_row, {1, 1}, nullptr);
                cudaEvent_t event = nullptr;
                check(cudaEventCreate(&event), "cudaEventCreate");
                check(cudaEventRecord(events.emplace_back(event).get()), "cudaEventRecord");
            };
            mark();
            run({Goal::of({0, nonces}, puzzle_.target, findings_.get()), nullptr, 0}, mark);
            check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
            for (std::size_t i = 0; i < rows.size(); ++i) {
                check(cudaEventElapsedTime(&times[i].emplace_back(), events[i].get(), events[i + 1].get()),
                      "cudaEventElapsedTime");
            }
        }
        if (once_) std::printf("row\t-\n");
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::ranges::sort(times[i]);
            const auto count = static_cast<double>(nonces);
            if (!rows[i].empty()) {
                std::printf("row\t%s\t%.0f\t%.4f\n", rows[i].c_str(), count,
                            times[i][times[i].size() / 2] * 1e6 / count);
            } else if (once_) {
                std::printf("row\t-\n");
            }
        }
    }

    Card card_;
    bool once_;
    Puzzle puzzle_{Header{from_hex(find_algorithm("zr5")->known_answer.header)}.with_version(1),
                   Target::from_difficulty(1)};
    DeviceMemory<Findings> findings_ = allocate<Findings>();
};

void run(std::set<std::string_view> words) {
    using enum Stage;
    Card card = bind_card(0);
    if (words.erase("--64k") > 0) card.shared_bytes = 64 * 1024;
    Bench bench{card, words.erase("--once") > 0};
    const auto wanted = [&](std::string_view name) { return words.empty() || words.contains(name); };

    for (const Stage stage : {blake512, bmw512, cubehash512, echo512, fugue512, groestl512, jh512, keccak512,
                              lyra2, sha256, skein512, streebog256, streebog512, whirlpool_t}) {
        if (wanted(name_of(stage))) bench.stage({skein512, stage});
    }
    std::vector<Chain> done;
    for (const Algorithm& algorithm : algorithms()) {
        if (!wanted(algorithm.name) || std::ranges::count(done, algorithm.chain) > 0) continue;
        bench.algorithm(algorithm);
        done.push_back(algorithm.chain);
    }
}

}  // namespace
}  // namespace lodeminer::cuda

int main(int argc, char** argv) {
    try {
        lodeminer::cuda::run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "stage-benchmark: %s\n", error.what());
        return 1;
    }
}
