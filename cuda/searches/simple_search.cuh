#pragma once

#include "cuda/counters.hpp"
#include "cuda/hashes/hash.cuh"
#include "cuda/offer.cuh"

// A search with one thread to a nonce and no memory of its own. What it computes is a `Hasher`, which is made
// on the host for each header and is the kernel's argument:
//
//     static constexpr Shape shape;
//     explicit Hasher(const HeaderWords& header);
//     DEVICE u32 top_word(u32 nonce) const;
namespace lodeminer::cuda {

// Found by trial: it steers the compiler's choice of registers, which moves these kernels' rates by some 4%.
struct Shape {
    u32 threads;         // in a block
    u32 min_blocks = 0;  // on a multiprocessor; 0 promises the compiler nothing at all

    constexpr u32 promised_threads() const { return min_blocks > 0 ? threads : 0; }
};

template <class Hasher>
__global__ void __launch_bounds__(Hasher::shape.promised_threads(), Hasher::shape.min_blocks)
    try_each_nonce(const __grid_constant__ Hasher hasher, const __grid_constant__ Goal goal,
                   const Counter* cancelled) {
    if (cancelled->value != 0) return;
    const u32 nonce = goal.first_nonce + blockIdx.x * Hasher::shape.threads + threadIdx.x;
    offer(goal, nonce, hasher.top_word(nonce));
}

template <class Hasher>
class SimpleSearch final : public Search {
public:
    explicit SimpleSearch(const Card& card)
        : grid_(resident_grid(card, try_each_nonce<Hasher>, Hasher::shape.threads)) {}

    void prepare(const Puzzle& puzzle, unsigned /*tuning*/) override {
        hasher_ = Hasher{HeaderWords::of(puzzle.header)};
    }

    void start(const Batch& batch) override {
        Grid grid = grid_;
        grid.blocks = (batch.goal.count + grid.threads - 1) / grid.threads;
        launch(try_each_nonce<Hasher>, grid, batch.stream, hasher_, batch.goal, cancelled_.reset_for(batch));
    }

    u64 batch_alignment() const override { return Hasher::shape.threads; }

private:
    Grid grid_;
    BatchCounters cancelled_;
    Hasher hasher_{HeaderWords{}};
};

template <class Hasher>
std::unique_ptr<Search> simple_search(const Card& card) {
    return std::make_unique<SimpleSearch<Hasher>>(card);
}

}  // namespace lodeminer::cuda
