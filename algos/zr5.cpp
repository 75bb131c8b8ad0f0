// ZiftrCOIN's hash. The header is hashed twice: first with the upper half of its version zeroed, and then
// with a seal there that the first pass gives. With proof of knowledge, the seal also depends on the block's
// transactions. A solution's header carries its seal.

#include "algos/common/family.hpp"
#include "cuda/searches/zr5_seal.hpp"

namespace lodeminer {
namespace {

using namespace stages;

using cuda::zr5::knowledge_flag;
using cuda::zr5::seal_mask;

constexpr Step shuffle = in_any_order({blake512, groestl512, jh512, skein512});
constexpr Chain one_pass{keccak512, shuffle};
constexpr Chain both_passes{keccak512, shuffle, cuda::zr5::seal_and_keccak512, shuffle};

Header unsealed(const Header& header) { return header.with_version(header.version() & ~seal_mask); }

void require_a_word(const Bytes& transaction) {
    if (transaction.size() < 4) throw std::invalid_argument("a transaction has fewer than 4 bytes");
}

// The first pass picks four bytes of one transaction.
u32 known_word(ByteView first_pass, const Transactions* transactions) {
    if (transactions == nullptr || transactions->empty()) {
        throw std::invalid_argument(
            "the header's proof-of-knowledge flag is set, so it needs the block's transactions");
    }
    const auto z = [&](std::size_t index) { return load_le<u32>(first_pass, 4 * index); };
    const Bytes& transaction = (*transactions)[z(0) % transactions->size()];
    require_a_word(transaction);
    return load_le<u32>(transaction, z(1) % (transaction.size() - 3)) ^ z(2);
}

// The seal is derived afresh, whatever the header held.
Solution check_zr5(const Header& header, const Transactions* transactions) {
    require_plain(header);
    const Header blank = unsealed(header);
    const StageOutput first_pass = sph_output(one_pass, blank);
    const bool proves_knowledge = (header.version() & knowledge_flag) != 0;
    const u32 seal = proves_knowledge ? known_word(first_pass, transactions) : load_le<u32>(first_pass);
    const Header sealed = blank.with_version(blank.version() | (seal & seal_mask));
    return {sealed, sph_digest(one_pass, sealed)};
}

}  // namespace

ScanResult scanhash_zr5(Scanner& scanner, const ScanRequest& request) {
    if (request.puzzle.transactions) std::ranges::for_each(*request.puzzle.transactions, require_a_word);
    ScanRequest blank = request;
    blank.puzzle.header = unsealed(request.puzzle.header);
    return scanner.scan(blank, {.chain = chain_of<both_passes>}, check_zr5);
}

constexpr auto entries = std::to_array<Algorithm>({
    {.name = "zr5",
     .aliases = {"ziftr"},
     .coins = "ZiftrCOIN, which shows no sign of life",
     .scanhash = scanhash_zr5,
     .check = check_zr5,
     .conventions =
         pools({.getwork_swaps_words = false, .knowledge_flag = knowledge_flag, .knowledge_field = "usepok"}),
     .known_answer = {"01005f06fe4cb29d4c537f2b22d8334be077e9d9cb9783ea860013abd54eb60b01053c063563ddef"
                      "d4d2f12be3f52d91a71814fa6c7d22bf42666212788bee709c236fe92559c5533f3f4f1c9767412d",
                      "41fbb5baf91e535e37e5a0ad90ae95fb3dd434d94f97ea8a450d9713d3dae808"}},
});

constinit const Family zr5_family{entries};

}  // namespace lodeminer
