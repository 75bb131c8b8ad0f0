// The stage between zr5's two passes, in one kernel with the hashes on either side of it.

#include "cuda/chain/fused_kernel.cuh"
#include "cuda/hashes/blake512.cuh"
#include "cuda/hashes/groestl.cuh"
#include "cuda/hashes/jh512.cuh"
#include "cuda/hashes/keccak.cuh"
#include "cuda/hashes/skein512.cuh"
#include "cuda/searches/zr5_seal.hpp"

namespace lodeminer::cuda::zr5 {
namespace {

// The seal is the upper half of the version, and the nonce lies in Keccak's second block. So the first block
// has only 65,536 forms, whose midstates are tabulated for each header.
constexpr int first_seal_bit = std::countr_zero(seal_mask);
constexpr u32 seal_count = (seal_mask >> first_seal_bit) + 1;

struct alignas(sizeof(uint4)) SealedMidstate {
    keccak::State state;
};

__global__ void tabulate_midstates(HeaderWords header, SealedMidstate* midstates) {
    const u32 seal = blockIdx.x * blockDim.x + threadIdx.x;
    header.words[0] |= seal << first_seal_bit;
    midstates[seal].state = Keccak512::absorb_first_block(header);
}

struct SealTables {
    const SealedMidstate* midstates = nullptr;  // one for each seal
    u32 transaction_count = 0;
    const u32* transaction_offsets = nullptr;  // one more than the count
    const u8* transaction_bytes = nullptr;     // end to end
};

struct SealAndKeccak {
    using Table = NoTable;
    using Data = SealTables;

    static constexpr Operation operation{kernel, Input::value};
    static Midstate midstate(const HeaderWords& /*header*/) { return {}; }

    DEVICE static Value run(const Value& z, const Pass& pass, u32 nonce, const SealTables& tables) {
        u32 seal = z[0];
        if ((pass.header.words[0] & knowledge_flag) != 0) {
            const u32* bounds = tables.transaction_offsets + z[0] % tables.transaction_count;
            const u8* word = tables.transaction_bytes + bounds[0] + z[1] % (bounds[1] - bounds[0] - 3);
            seal = (u32{word[2]} << 16 | u32{word[3]} << 24) ^ z[2];
        }
        const SealedMidstate sealed = tables.midstates[seal >> first_seal_bit];
        return Keccak512::finish(sealed.state, pass.header, nonce);
    }
};

struct Zr5Group : Group<Run<Groestl512>, Run<Blake512>, Run<Jh512>, Run<Skein512>, SealAndKeccak> {
    using Data = SealTables;
};

class Zr5Kernel final : public FusedKernel<Zr5Group> {
public:
    using FusedKernel::FusedKernel;

    void prepare(const Puzzle& puzzle) override {
        constexpr u32 threads = 128;
        launch_and_wait(tabulate_midstates, {seal_count / threads, threads}, HeaderWords::of(puzzle.header),
                        midstates_.get());
        if (puzzle.transactions && !puzzle.transactions->empty() && puzzle.transactions != uploaded_) {
            uploaded_.reset();
            upload_transactions(*puzzle.transactions);
            uploaded_ = puzzle.transactions;
        }
        set_data({midstates_.get(), uploaded_ ? static_cast<u32>(uploaded_->size()) : 0,
                  transaction_offsets_.get(), transaction_bytes_.get()});
    }

private:
    void upload_transactions(const Transactions& transactions) {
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

    DeviceMemory<SealedMidstate> midstates_ = allocate<SealedMidstate>(seal_count);
    std::shared_ptr<const Transactions> uploaded_;
    DeviceMemory<u32> transaction_offsets_;
    DeviceMemory<u8> transaction_bytes_;
};

}  // namespace

const KernelKind& kernel() {
    static constexpr KernelKind kind = kind_of<Zr5Group, Zr5Kernel>("zr5");
    return kind;
}

}  // namespace lodeminer::cuda::zr5
