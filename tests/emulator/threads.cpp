#include "tests/emulator/threads.hpp"

#include <boost/context/fiber.hpp>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables, readability-identifier-naming): as in CUDA.
__thread dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace lodeminer::cuda {
__thread uint4 dynamic_shared_memory[emulator::max_shared_bytes / sizeof(uint4)];
}
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables, readability-identifier-naming)

namespace lodeminer::emulator {
namespace {

using boost::context::fiber;

// As on Hopper. A kernel that takes shared memory to start at zero fails here too.
constexpr std::size_t first_shared_address = 1024;

// Lends a fiber one of this host thread's stacks, which outlive the launch.
struct LentStack {
    static constexpr std::size_t size = 128 * 1024;

    std::size_t index;

    boost::context::stack_context allocate() const {
        thread_local std::vector<std::unique_ptr<char[]>> stacks;
        while (stacks.size() <= index) stacks.push_back(std::make_unique_for_overwrite<char[]>(size));
        return {.size = size, .sp = stacks[index].get() + size};
    }
    void deallocate(boost::context::stack_context& /*stack*/) const {}
};

struct Barrier {
    unsigned arrived = 0;
    unsigned generation = 0;

    void open_if_reached_by(unsigned threads) {
        if (arrived == threads) *this = {0, generation + 1};
    }
};

struct Warp {
    Barrier barrier;
    // Early lanes write the next exchange while late ones still read this one.
    std::array<std::array<std::uint64_t, 32>, 2> values{};
};

struct Thread {
    fiber body;
    fiber scheduler;
    const Barrier* barrier = nullptr;
    unsigned awaited_generation = 0;

    bool can_run() const { return body && (barrier == nullptr || barrier->generation == awaited_generation); }
    void yield() { scheduler = std::move(scheduler).resume(); }

    void wait_at(Barrier& at, unsigned expected) {
        barrier = &at;
        awaited_generation = at.generation + 1;
        ++at.arrived;
        at.open_if_reached_by(expected);
        yield();
        barrier = nullptr;
    }
};

struct Block {
    std::vector<Thread> threads;
    std::vector<Warp> warps;
    std::array<Barrier, 16> barriers;
    std::size_t shared_bytes = 0;
    bool strayed = false;
    unsigned alive = blockDim.x;
    // As on a card, a thread that has ended counts as having arrived at these.
    std::array<Barrier, 16> barriers_of_the_living{};
};

__thread Block* running = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void run_block(const std::function<void()>& kernel, std::size_t shared_bytes) {
    Block block{std::vector<Thread>(blockDim.x), std::vector<Warp>((blockDim.x + 31) / 32), {}, shared_bytes};
    running = &block;
    std::memset(cuda::dynamic_shared_memory, 0xa5, shared_bytes);
    for (std::size_t i = 0; i < block.threads.size(); ++i) {
        block.threads[i].body = fiber{std::allocator_arg, LentStack{i}, [&, i](fiber&& scheduler) {
                                          block.threads[i].scheduler = std::move(scheduler);
                                          kernel();
                                          return std::move(block.threads[i].scheduler);
                                      }};
    }
    // A result that depends on which of two threads goes first then comes out wrong some of the time.
    thread_local std::mt19937 coin{1};
    while (block.alive > 0) {
        const bool backwards = coin() % 2 != 0;
        bool progress = false;
        for (unsigned turn = 0; turn < blockDim.x; ++turn) {
            threadIdx.x = backwards ? blockDim.x - 1 - turn : turn;
            Thread& thread = block.threads[threadIdx.x];
            if (!thread.can_run()) continue;
            progress = true;
            thread.body = std::move(thread.body).resume();
            if (thread.body) continue;
            --block.alive;
            for (Barrier& barrier : block.barriers_of_the_living) barrier.open_if_reached_by(block.alive);
        }
        if (!progress) throw std::logic_error("threads wait at a barrier that others never reach");
    }
    if (block.strayed) throw std::logic_error("an access outside the block's shared memory");
}

}  // namespace

void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
    gridDim = config.gridDim;
    blockDim = config.blockDim;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) run_block(thread, config.dynamicSmemBytes);
}

const std::array<std::uint64_t, 32>& exchange_in_warp(unsigned mask, std::uint64_t value) {
    Warp& warp = running->warps[threadIdx.x / 32];
    auto& values = warp.values[warp.barrier.generation % 2];
    values[threadIdx.x % 32] = value;
    running->threads[threadIdx.x].wait_at(warp.barrier, std::popcount(mask));
    return values;
}

}  // namespace lodeminer::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
using namespace lodeminer::emulator;

std::size_t __cvta_generic_to_shared(const void* pointer) {
    const void* start = lodeminer::cuda::dynamic_shared_memory;
    return first_shared_address + (static_cast<const char*>(pointer) - static_cast<const char*>(start));
}

void* __cvta_shared_to_generic(std::size_t address) {
    std::size_t offset = address - first_shared_address;
    if (offset >= running->shared_bytes) {
        running->strayed = true;
        offset = 0;
    }
    return reinterpret_cast<char*>(lodeminer::cuda::dynamic_shared_memory) + offset;
}

void __syncthreads() { __barrier_sync_count(0, blockDim.x); }

void __barrier_sync(unsigned barrier) {
    running->threads[threadIdx.x].wait_at(running->barriers_of_the_living.at(barrier), running->alive);
}

void __barrier_sync_count(unsigned barrier, unsigned threads) {
    running->threads[threadIdx.x].wait_at(running->barriers.at(barrier), threads);
}

unsigned __match_any_sync(unsigned mask, unsigned value) {
    const auto& values = exchange_in_warp(mask, value);
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < 32; ++lane) lanes |= values[lane] == value ? 1U << lane : 0;
    return lanes & mask;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
