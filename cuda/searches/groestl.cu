// groestl and myr-gr. With no other hash to keep the integer unit busy, Groestl gives it some of the work of
// the tables: on an H200, groestl runs at 530 MH/s, against 395 in the chain engine.

#include "cuda/counters.hpp"
#include "cuda/hashes/groestl_rows.cuh"
#include "cuda/hashes/sha256.cuh"
#include "cuda/offer.cuh"
#include "cuda/searches/searches.hpp"

namespace lodeminer::cuda {
namespace {

using namespace groestl;

constexpr u32 threads = 512;
constexpr u32 shared_bytes = Lookup<Tables>::bytes + Lookup<SboxTables>::bytes;

// The nonce is the bottom half of a column. In round 0 each of its bytes spreads to one whole column.
constexpr u32 nonce_column = HeaderWords::nonce_index / 2;

struct Nonce {
    static constexpr bool holds(u32 column, u32 row) { return column == nonce_column && row >= 4; }
};

template <class Permutation>
struct SpreadNonce {
    static constexpr bool holds(u32 column, u32 /*row*/) {
        bool reached = false;
        for (u32 row = 0; row < 8; ++row)
            reached |= Nonce::holds((column + Permutation::shift(row)) % 16, row);
        return reached;
    }
};

// The first two rounds of a permutation, but for the nonce.
template <class Permutation>
struct Opening {
    State first_share{};
    State second_share{};

    static Opening of(const HeaderWords& header) {
        const State share = known_share<Permutation, Nonce>(padded<Permutation>(header.with_nonce(0)), 0);
        return {share, known_share<Permutation, SpreadNonce<Permutation>>(share, 1)};
    }

    DEVICE State with_nonce(const Lookup<Tables>& lookup, u32 nonce) const {
        State state{};
        state[nonce_column] =
            column_of(lookup.turn(), 0, nonce) ^ round_constant<Permutation>(lookup.turn(), 0, nonce_column);
        state = short_round<Permutation, Nonce>(lookup, state, first_share);
        return short_round<Permutation, SpreadNonce<Permutation>>(lookup, state, second_share);
    }
};

struct Openings : Opening<P>, Opening<Q> {};

// Groestl of the header, and then of its own digest until it has run `Times` times, all in one copy of the
// code.
template <u32 Times>
DEVICE Value repeated_groestl(const Openings& openings, u32 nonce) {
    const auto run_p = [](const State& state, u32 first, u32 end) {
        return run_p_by_rows(Lookup<SboxTables>{shared_memory() + Lookup<Tables>::bytes}, state, first, end);
    };
    Words64<8> digest{nonce};  // the first time round, the nonce stands for the message
#pragma unroll 1
    for (u32 done = 0; done < Times; ++done) {
        const auto start = [&]<class Permutation>(Permutation, const Lookup<Tables>& lookup,
                                                  const Words64<8>& message) {
            return done == 0 ? openings.Opening<Permutation>::with_nonce(lookup, low_half(message[0]))
                             : first_round<Permutation, 8>(lookup, message);
        };
        digest = digest_of(shared_memory(), digest, done == 0 ? 2 : 1, start, run_p);
    }
    return value_of(Turn{hidden_lane()}, digest);
}

// The second hash of the chain.
struct ThenGroestl;
struct ThenSha256;

template <class Second>
__global__ void __launch_bounds__(threads, 1)
    try_nonces(const __grid_constant__ Openings openings, const Goal goal, Counter* taken) {
    Lookup<Tables>::fill(shared_memory());
    Lookup<SboxTables>::fill(shared_memory() + Lookup<Tables>::bytes);
    __syncthreads();
    for (u32 first = 0; (first = take_for_warp(&taken->value, warp_size)) < goal.count;) {
        const u32 nonce = goal.first_nonce + first + lane_index();
        if constexpr (std::is_same_v<Second, ThenGroestl>) {
            offer(goal, nonce, repeated_groestl<2>(openings, nonce)[7]);
        } else {
            offer(goal, nonce, Sha256::hash(repeated_groestl<1>(openings, nonce))[7]);
        }
    }
}

template <class Second>
class GroestlSearch final : public Search {
public:
    explicit GroestlSearch(const Card& card)
        : grid_(resident_grid(card, try_nonces<Second>, threads, shared_bytes)) {}

    void prepare(const Puzzle& puzzle, unsigned /*tuning*/) override {
        const HeaderWords header = HeaderWords::of(puzzle.header);
        openings_ = {Opening<P>::of(header), Opening<Q>::of(header)};
    }

    void start(const Batch& batch) override {
        launch(try_nonces<Second>, grid_, batch.stream, openings_, batch.goal, taken_.reset_for(batch));
    }

    // Keeps a batch short on a slow card, whatever intensity is asked for.
    u64 max_batch() const override { return u64{1} << 24; }

private:
    Grid grid_;
    Openings openings_;
    BatchCounters taken_;
};

template <class Second>
std::unique_ptr<Search> search_if_room(const Card& card) {
    return card.shared_bytes < shared_bytes ? nullptr : std::make_unique<GroestlSearch<Second>>(card);
}

}  // namespace

std::unique_ptr<Search> groestl_search(const Card& card) { return search_if_room<ThenGroestl>(card); }
std::unique_ptr<Search> myriad_groestl_search(const Card& card) { return search_if_room<ThenSha256>(card); }

}  // namespace lodeminer::cuda
