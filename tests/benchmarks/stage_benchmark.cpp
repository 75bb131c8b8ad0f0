// Times each hash alone and each launch of each algorithm, in nanoseconds per nonce.
//
//     stage-benchmark [--once] [--99k|--64k] [NAME...]
//
// A name is a stage or an algorithm. --once runs a single batch of each, for a profiler to count its
// instructions.

#include <chrono>
#include <cstdio>
#include <optional>
#include <set>
#include <string>

#include "algos/common/algorithm.hpp"
#include "algos/stages.hpp"
#include "cuda/chain/chain_search.hpp"
#include "tests/algos/forwarding_device.hpp"

namespace lodeminer::cuda {

// Launches an empty kernel, which shows a profiler where one row's kernels end.
void mark_end_of_row();

namespace {

// Those that its entry point names.
Kernels kernels_of(const Algorithm& algorithm) {
    struct Listener : test::ForwardingDevice {
        void load(const Kernels& given, Check check, const Header& header) override {
            kernels = given;
            ForwardingDevice::load(given, check, header);
        }
        Kernels kernels;
    };
    Scanner scanner{std::make_unique<Listener>()};
    algorithm.scanhash(scanner, {.nonces = {}});
    return static_cast<Listener&>(scanner.device()).kernels;
}

// The header's version is the stage's place in the list.
Chain skein_then_stage(const Header& header) {
    return Chain{std::array<Step, 2>{stages::skein512, stages::all.at(header.version())}};
}

std::string text_of(const KernelKind& kernel, const Program& program) {
    std::string text;
    for (const u8 place : program.operations) {
        const Operation& operation = kernel.operations[place];
        const auto* stage = std::ranges::find(stages::all, operation.stage, &Stage::kernel);
        text += text.empty() ? "" : " > ";
        text += stage != stages::all.end() ? stage->name : operation.stage().name;
        if (operation.input == Input::header) text += "(header)";
    }
    return text;
}

std::string text_of(const PlannedPass& pass) {
    if (pass.programs.size() > 2) return text_of(*pass.kernel, pass.programs[0]) + ", in any order";
    return text_of(*pass.kernel, pass.programs[0]) +
           (pass.programs.size() == 2 ? " or " + text_of(*pass.kernel, pass.programs[1]) : "");
}

class Bench {
public:
    Bench(const Card& card, bool once) : card_(card), once_(once) {}

    // With no other stage fused to it.
    void stage(u32 place) {
        passes("stage", {card_, skein_then_stage, {{.most_fused = 1}}}, Header{}.with_version(place), 1);
    }

    void algorithm(const std::string& name, const Kernels& kernels) {
        const std::unique_ptr<Search> search =
            kernels.dedicated != nullptr ? kernels.dedicated(card_) : nullptr;
        if (!search) return passes(name, {card_, kernels.chain}, Header{}.with_version(1));
        search->prepare({}, 0);
        measure({name + "\tdedicated\twhole"}, u64{1} << 27, [&](const Batch& batch, const auto& mark) {
            search->start(batch);
            mark();
        });
    }

private:
    using Mark = std::function<void()>;

    static constexpr u64 chain_batch = u64{1} << 21;

    void passes(const std::string& name, ChainSearch search, const Header& header,
                std::optional<std::size_t> only = std::nullopt) {
        search.load(header);
        search.prepare({header}, 0);
        std::vector<std::string> rows;
        for (const Leg& leg : search.plan()) {
            for (const PlannedPass& pass : leg.passes) {
                const bool shown = !only || rows.size() == *only;
                rows.push_back(shown ? name + "\t" + std::string{pass.kernel->name} + "\t" + text_of(pass)
                                     : "");
            }
        }
        measure(rows, std::min(search.max_batch(), chain_batch),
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
                if (once_) mark_end_of_row();
                cudaEvent_t event = nullptr;
                check(cudaEventCreate(&event), "cudaEventCreate");
                check(cudaEventRecord(events.emplace_back(event).get()), "cudaEventRecord");
            };
            mark();
            run({Goal::of({0, nonces}, Target::from_difficulty(1), findings_.get()), nullptr, 0}, mark);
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
    DeviceMemory<Findings> findings_ = allocate<Findings>();
};

void run(std::set<std::string_view> words) {
    Card card = bind_card(0);
    if (words.erase("--64k") > 0) card = limited(card, 64 * 1024);
    if (words.erase("--99k") > 0) card = limited(card, 99 * 1024);
    Bench bench{card, words.erase("--once") > 0};
    const auto wanted = [&](std::string_view name) { return words.empty() || words.contains(name); };

    for (u32 place = 0; place < stages::all.size(); ++place) {
        if (wanted(stages::all.at(place).name)) bench.stage(place);
    }
    std::vector<ScanHash> done;
    for (const Algorithm& algorithm : algorithms()) {
        if (!wanted(algorithm.name) || std::ranges::contains(done, algorithm.scanhash)) continue;
        bench.algorithm(std::string{algorithm.name}, kernels_of(algorithm));
        done.push_back(algorithm.scanhash);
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
