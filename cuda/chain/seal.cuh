#pragma once

#include "cuda/hashes/keccak.cuh"
#include "cuda/runtime.hpp"

// What zr5 needs in device memory to seal a header and to hash it again.
namespace lodeminer::cuda {

// Sealing sets the upper half of the version, and the nonce lies in Keccak's second block. So the first block
// has only 65,536 forms, whose midstates are tabulated for each header.
constexpr int seal_shift = std::countr_zero(proof_of_knowledge_field);
constexpr u32 seal_count = (proof_of_knowledge_field >> seal_shift) + 1;

struct alignas(sizeof(uint4)) SealedMidstate {
    keccak::State state;
};

// Part of a kernel's argument.
struct SealTables {
    const SealedMidstate* midstates = nullptr;  // one for each seal
    u32 transaction_count = 0;
    const u32* transaction_offsets = nullptr;  // one more than the count
    const u8* transaction_bytes = nullptr;     // end to end
};

class SealMemory {
public:
    // The tables last until the next call.
    SealTables prepare(const Puzzle& puzzle);

private:
    void upload_transactions(const Transactions& transactions);

    DeviceMemory<SealedMidstate> midstates_ = allocate<SealedMidstate>(seal_count);
    std::shared_ptr<const Transactions> uploaded_;
    DeviceMemory<u32> transaction_offsets_;
    DeviceMemory<u8> transaction_bytes_;
};

}  // namespace lodeminer::cuda
