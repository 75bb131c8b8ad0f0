#include "pool/pool_job.hpp"

namespace lodeminer::pool {

std::optional<Target> PoolJob::network_target() const {
    try {
        return Target::from_compact(facts_.header.bits());
    } catch (const std::invalid_argument&) {
        return std::nullopt;
    }
}

bool PoolJob::solves_block(const Digest& digest) const {
    return network_target()
        .transform([&](const Target& target) { return target.met_by(digest); })
        .value_or(false);
}

Digest PoolJob::parent() const { return previous_block(facts_.header); }

Digest PoolJob::name_series(const Header& first, u64 count) const {
    Bytes description(sizeof count);
    store_le(description, 0, count);
    append(description, first.bytes());
    description.insert(description.end(), algorithm().begin(), algorithm().end());
    return conventions().coinbase_hash(description);
}

Header make_header(u32 version, const Digest& previous_block, u32 time, u32 bits, ByteView roots) {
    Bytes bytes(Header::plain_size);
    store_le(bytes, Header::version_offset, version);
    std::ranges::copy(previous_block.bytes, bytes.begin() + Header::previous_block_offset);
    store_le(bytes, Header::time_offset, time);
    store_le(bytes, Header::bits_offset, bits);
    append(bytes, roots);
    return Header{bytes};
}

Digest previous_block(const Header& header) {
    return Digest::from_bytes(header.bytes().subspan(Header::previous_block_offset, sizeof(Digest)));
}

Bytes swap_words(ByteView bytes) {
    Bytes swapped(bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i) swapped[i] = bytes[i ^ 3];
    return swapped;
}

}  // namespace lodeminer::pool
