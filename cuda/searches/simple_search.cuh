#pragma once

#include "cuda/hashes/hash.cuh"
#include "cuda/offer.cuh"

// A search with one thread to a nonce and no memory of its own. What it computes is a `Job`, which is made on
// the host for each header and is the kernel's argument:
//
//     static constexpr u32 block_threads;  // found by trial
//     explicit Job(const HeaderWords& header);
//     DEVICE u32 top_word(u32 nonce) const;
namespace lodeminer::cuda {

template <class Job>
__global__ void __launch_bounds__(Job::block_threads, 1)
    try_each_nonce(const __grid_constant__ Job job, const __grid_constant__ Goal goal) {
    const u32 nonce = goal.first_nonce + blockIdx.x * Job::block_threads + threadIdx.x;
    offer(goal, nonce, job.top_word(nonce));
}

template <class Job>
class SimpleSearch final : public Search {
public:
    void prepare(const Puzzle& puzzle) override { job_ = Job{HeaderWords::of(puzzle.header)}; }

    void start(const Batch& batch) override {
        const u32 blocks = (batch.goal.count + Job::block_threads - 1) / Job::block_threads;
        launch(try_each_nonce<Job>, {blocks, Job::block_threads}, batch.stream, job_, batch.goal);
    }

    u64 batch_alignment() const override { return Job::block_threads; }

private:
    Job job_{HeaderWords{}};
};

template <template <Shifts> class Job>
std::unique_ptr<Search> simple_search_for(const Card& card) {
    if (card.fast_doubles) return std::make_unique<SimpleSearch<Job<Shifts::also_on_doubles>>>();
    return std::make_unique<SimpleSearch<Job<Shifts::on_integers>>>();
}

}  // namespace lodeminer::cuda
