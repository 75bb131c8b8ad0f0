#include "algos/reference.hpp"

#include <stdexcept>

#include "sph/sph.hpp"

namespace lodeminer {
namespace {

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

Bytes fold(ByteView value, std::size_t offset) {
    Bytes folded(32);
    for (std::size_t i = 0; i < folded.size(); ++i) folded[i] = value[i] ^ value[i + offset];
    return folded;
}

Bytes lyra2_of_halves(ByteView value) {
    Bytes result = copy_of(sph::lyra2(value.first<32>()));
    append(result, sph::lyra2(value.last<32>()));
    return result;
}

bool proves_knowledge(const Header& header) { return (header.version() & proof_of_knowledge_flag) != 0; }

// ZiftrCOIN's rule: the first pass picks four bytes of one of the block's transactions.
u32 knowledge_field(const Header& header, ByteView first_pass, const Transactions* transactions) {
    const auto z = [&](std::size_t index) { return load_le<u32>(first_pass, 4 * index); };
    if (!proves_knowledge(header)) return z(0) & proof_of_knowledge_field;
    const Bytes& transaction = (*transactions)[z(0) % transactions->size()];
    return (load_le<u32>(transaction, z(1) % (transaction.size() - 3)) ^ z(2)) & proof_of_knowledge_field;
}

Bytes run(Stage stage, ByteView value, Header& header, const Transactions* transactions) {
    using enum Stage;
    switch (stage) {
        case blake512: return copy_of(sph::blake512(value));
        case bmw512: return copy_of(sph::bmw512(value));
        case cubehash512: return copy_of(sph::cubehash512(value));
        case echo512: return copy_of(sph::echo512(value));
        case fugue512: return copy_of(sph::fugue512(value));
        case groestl512: return copy_of(sph::groestl512(value));
        case jh512: return copy_of(sph::jh512(value));
        case keccak256: return copy_of(sph::keccak256(value));
        case keccak512: return copy_of(sph::keccak512(value));
        case lyra2: return lyra2_of_halves(value);
        case sha256: return copy_of(sph::sha256(value));
        case skein512: return copy_of(sph::skein512(value));
        case streebog256: return copy_of(sph::streebog256(value));
        case streebog512: return copy_of(sph::streebog512(value));
        case whirlpool: return copy_of(sph::whirlpool(value));
        case whirlpool_t: return copy_of(sph::whirlpool_t(value));
        case fold16: return fold(value, 16);
        case fold32: return fold(value, 32);
        case reverse: return reversed(value);
        case zr5_seal:
            header = header.with_version(header.version() | knowledge_field(header, value, transactions));
            return copy_of(header.bytes());
    }
    throw std::logic_error("a stage without a reference");
}

}  // namespace

void require_hashable(const Chain& chain, const Header& header, const Transactions* transactions) {
    if (header.extended() && chain[0] != Stage::cubehash512) {
        throw std::invalid_argument("this algorithm's header has 80 bytes, not 144");
    }
    if (!seals_header(chain) || !proves_knowledge(header)) return;
    if (transactions == nullptr || transactions->empty()) {
        throw std::invalid_argument(
            "the header's proof-of-knowledge flag is set, so it needs the block's transactions");
    }
    if (std::ranges::any_of(*transactions, [](const Bytes& transaction) { return transaction.size() < 4; })) {
        throw std::invalid_argument("a transaction has fewer than 4 bytes");
    }
}

Solution evaluate(const Chain& chain, const Header& header, const Transactions* transactions) {
    Header finished = first_hashed(chain, header);
    Bytes value = copy_of(finished.bytes());
    for (const Step& step : chain) {
        for (const Stage stage : step.route_for(load_le<u32>(value)))
            value = run(stage, value, finished, transactions);
    }
    return {finished, Digest::from_bytes(ByteView{value}.first(32))};
}

}  // namespace lodeminer
