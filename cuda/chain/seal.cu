#include "cuda/chain/seal.cuh"

namespace lodeminer::cuda {
namespace {

__global__ void tabulate_midstates(HeaderWords header, SealedMidstate* midstates) {
    const u32 seal = blockIdx.x * blockDim.x + threadIdx.x;
    header.words[0] |= seal << seal_shift;
    midstates[seal].state = Keccak512::absorb_first_block(header);
}

}  // namespace

SealTables SealMemory::prepare(const Puzzle& puzzle) {
    constexpr u32 threads = 128;
    launch_and_wait(tabulate_midstates, {seal_count / threads, threads}, HeaderWords::of(puzzle.header),
                    midstates_.get());
    if (puzzle.transactions && !puzzle.transactions->empty() && puzzle.transactions != uploaded_) {
        upload_transactions(*puzzle.transactions);
        uploaded_ = puzzle.transactions;
    }
    return {midstates_.get(), uploaded_ ? static_cast<u32>(uploaded_->size()) : 0, transaction_offsets_.get(),
            transaction_bytes_.get()};
}

void SealMemory::upload_transactions(const Transactions& transactions) {
    std::vector<u32> offsets{0};
    Bytes bytes;
    for (const Bytes& transaction : transactions) {
        append(bytes, transaction);
        offsets.push_back(static_cast<u32>(bytes.size()));
    }
    transaction_offsets_ = allocate<u32>(offsets.size());
    transaction_bytes_ = allocate<u8>(bytes.size());
    upload(transaction_offsets_.get(), std::as_bytes(std::span{offsets}));
    upload(transaction_bytes_.get(), std::as_bytes(std::span{bytes}));
}

}  // namespace lodeminer::cuda
