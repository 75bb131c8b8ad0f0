#pragma once

#include "cuda/hashes/hash.cuh"
#include "cuda/offer.cuh"

// A search with one thread to a nonce and no memory of its own. What it computes is a `Job`, which is made on
// the host for each header and is the kernel's argument:
//
//     static constexpr Shape shape;
//     explicit Job(const HeaderWords& header);
//     DEVICE u32 top_word(u32 nonce) const;
namespace lodeminer::cuda {

// Found by trial: it steers the compiler's choice of registers, which moves these kernels' rates by some 4%.
struct Shape {
    u32 threads;         // in a block
    u32 min_blocks = 0;  // on a multiprocessor; 0 promises the compiler nothing at all

    constexpr u32 promised_threads() const { return min_blocks > 0 ? threads : 0; }
};

template <class Job>
__global__ void __launch_bounds__(Job::shape.promised_threads(), Job::shape.min_blocks)
    try_each_nonce(const __grid_constant__ Job job, const __grid_constant__ Goal goal) {
    const u32 nonce = goal.first_nonce + blockIdx.x * Job::shape.threads + threadIdx.x;
    offer(goal, nonce, job.top_word(nonce));
}

template <class Job>
class SimpleSearch final : public Search {
public:
    void prepare(const Puzzle& puzzle) override { job_ = Job{HeaderWords::of(puzzle.header)}; }

    void start(const Batch& batch) override {
        const u32 blocks = (batch.goal.count + Job::shape.threads - 1) / Job::shape.threads;
        launch(try_each_nonce<Job>, {blocks, Job::shape.threads}, batch.stream, job_, batch.goal);
    }

    u64 batch_alignment() const override { return Job::shape.threads; }

private:
    Job job_{HeaderWords{}};
};

// The choice is made here and not by architecture, since a card may run code that was built for an older one.
template <template <Shifts> class Job>
std::unique_ptr<Search> simple_search_for(const Card& card) {
    if (card.fast_doubles) return std::make_unique<SimpleSearch<Job<Shifts::also_on_doubles>>>();
    return std::make_unique<SimpleSearch<Job<Shifts::on_integers>>>();
}

}  // namespace lodeminer::cuda
